import { definedNames, withoutLiteralsAndComments } from './definitions.js';

export interface ExtractedCode {
  code: string;
  /** It stood in a fence, or among prose or reasoning. */
  wasWrapped: boolean;
  /** The reply breaks off inside a fence, inside its reasoning, or with a brace open. */
  isTruncated: boolean;
}

const REASONING = /<(think|thinking|reasoning)>[\s\S]*?(?:<\/\1>|$)/gi;
/** The look-aheads end each part of the first line, so that a long one is not tried in every way. */
const FENCE =
  /^[ \t]*(`{3,}|~{3,}(?!~))[ \t]*(?![ \t])([\w+#.-]*)(?![\w+#.-])[^\n`]*\n([\s\S]*?)(?:^[ \t]*\1[`~]*[ \t]*\r?$|(?![\s\S]))/gm;
/** Some models' templates open the reasoning themselves. */
const UP_TO_END_OF_REASONING = /[\s\S]*?^<\/think>$/my;
const NOT_CODE = /^(text|txt|console|bash|sh|shell|diff|json|log|output)$/i;
/** Words and spaces, with none of the marks that a line of code has. */
const SENTENCE = /^(?:[*#]+ ?)?[A-Z][a-z']*[,!]?(?: [^\s{};=]+){2,}[.:!*]\s*$|^\*\*.*\*\*:?\s*$/;

interface Wanted {
  names?: readonly string[];
  hasBraces?: boolean;
}

/** The code in a model's reply, as one text. */
export function extractCode(reply: string, wanted: Wanted = {}): ExtractedCode {
  const { blocks, ...remarks } = extractBlocks(reply, wanted);
  return { code: blocks.join('\n\n'), ...remarks };
}

/** Of several blocks it takes, for each of `names`, the last that defines it: earlier ones are drafts. */
export function extractBlocks(
  reply: string,
  { names = [], hasBraces = true }: Wanted,
): Omit<ExtractedCode, 'code'> & { blocks: string[] } {
  const isReasoning = /^\s*<(think|thinking|reasoning)>/i.test(reply);
  const answer = isReasoning ? reply.replace(REASONING, '') : reply.replace(UP_TO_END_OF_REASONING, '');
  const chosen = chooseBlocks(answer, names);
  const texts = chosen.length > 0 ? chosen.map(({ body }) => body.replace(/\r?\n$/, '')) : [withoutProse(answer)];

  const endsInBraces = hasBraces && texts.some((text) => openBraces(text) > 0);
  const endsInFence = chosen.some(({ isClosed }) => !isClosed);
  const endsInReasoning = isReasoning && answer.trim() === '';
  return {
    blocks: texts,
    wasWrapped: texts[0] !== reply,
    isTruncated: endsInBraces || endsInFence || endsInReasoning,
  };
}

interface CodeBlock {
  body: string;
  isClosed: boolean;
  /** The names of the functions that it defines. */
  defined: ReadonlySet<string>;
}

function findCodeBlocks(answer: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  for (const [whole, marker = '', tag = '', body = ''] of answer.matchAll(FENCE)) {
    if (NOT_CODE.test(tag) || body.trim() === '') continue;
    const isClosed = whole.trimEnd().endsWith(marker) && !body.trimEnd().endsWith(marker);
    blocks.push({ body, isClosed, defined: definedNames(body) });
  }
  return blocks;
}

/** The fenced blocks that hold the answer's code. None if that code stands outside fences. */
function chooseBlocks(answer: string, names: readonly string[]): CodeBlock[] {
  const blocks = findCodeBlocks(answer);
  const wanted = names.map((name) => name.replace(/^~/, ''));
  const lastDefinitions = wanted.map((name) => blocks.findLast(({ defined }) => defined.has(name)));
  const defining = blocks.filter((block) => lastDefinitions.includes(block));
  if (defining.length > 0) return defining;

  // A fence inside the function's own comment or string is no wrapping.
  const definedBeforeFence = definedNames(answer.slice(0, answer.search(/^[ \t]*(```|~~~)/m)));
  if (wanted.some((name) => definedBeforeFence.has(name))) return [];

  // A name that was guessed from a function's text may be that of its decorator.
  const decorated = blocks.findLast(
    ({ body, defined }) => defined.size > 0 && decoratorsIn(body).some((name) => wanted.includes(name)),
  );
  if (decorated) return [decorated];

  const byLength = blocks.toSorted((a, b) => a.body.length - b.body.length);
  return byLength.slice(-1);
}

function decoratorsIn(code: string): string[] {
  return code.match(/^[ \t]*(@|#\[)[\w.]+/gm)?.flatMap((line) => line.match(/\w+/g) ?? []) ?? [];
}

function withoutProse(text: string): string {
  const lines = text.split('\n');
  const firstCode = lines.findIndex((line) => line.trim() !== '' && !SENTENCE.test(line));
  if (firstCode < 0) return text;

  const hasLeadingProse = lines.slice(0, firstCode).some((line) => line.trim() !== '' && !line.startsWith('#'));
  const end = findTrailingProse(lines, firstCode);
  if (!hasLeadingProse && end === undefined) return text;
  const start = hasLeadingProse ? firstCode : 0;
  return lines.slice(start, end).join('\n').trimEnd();
}

/** Prose after the code is set off by a blank line, and stands in no block, comment or docstring. */
function findTrailingProse(lines: readonly string[], firstCode: number): number | undefined {
  const start = lines.findIndex((line, index) => {
    if (index <= firstCode || line.startsWith('#')) return false;
    return SENTENCE.test(line) && lines[index - 1]?.trim() === '';
  });
  if (start < 0) return undefined;

  const isInBlock = openBraces(lines.slice(0, start).join('\n')) > 0;
  const isInComment = /("""|\*\/)/.test(lines.slice(start).join('\n'));
  return isInBlock || isInComment ? undefined : start;
}

function openBraces(code: string): number {
  const bare = withoutLiteralsAndComments(code);
  return bare.split('{').length - bare.split('}').length;
}
