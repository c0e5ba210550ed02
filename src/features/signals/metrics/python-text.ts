// The reference metrics are written in Python, whose ideas of white space and of lines are not JavaScript's.

const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const NOT_SPACE = new RegExp(`[^${SPACE}]`);
const WORDS = new RegExp(`[^${SPACE}]+`, 'g');
const WORDS_AND_MARKS = new RegExp(`[\\p{L}\\p{N}_]+|[^${SPACE}]`, 'gu');
const LINE_BREAK = '\\n-\\r\\x1c-\\x1e\\x85\\u2028\\u2029';
const LINE_END = new RegExp(`\\r\\n|[${LINE_BREAK}]`);

export function isBlank(text: string): boolean {
  return !NOT_SPACE.test(text);
}

export function strip(text: string): string {
  let end = text.length;
  while (end > 0 && isBlank(text[end - 1] as string)) end--;
  return text.slice(Math.max(0, text.search(NOT_SPACE)), end);
}

export function splitAtSpaces(text: string): string[] {
  return text.match(WORDS) ?? [];
}

/** Runs of word characters, and each other character alone. */
export function wordsAndMarks(text: string): string[] {
  return text.match(WORDS_AND_MARKS) ?? [];
}

export function splitLines(text: string): string[] {
  const lines = text.split(LINE_END);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}
