import { diffArrays } from 'diff';
import type { Language } from '../language.js';
import type { Span } from './functions.js';
import { tokenizeCode } from './lexer.js';

/** Whole lines of one text that stand for whole lines of another. Either side may be empty. */
export interface CodeHunk {
  before: Span;
  after: Span;
}

interface CodeLine extends Span {
  key: string;
}

const MAX_EDITS = 4000;

/** Where two texts differ in more than comments and spacing. Without a language every line counts. */
export function codeHunks(before: string, after: string, language: Language | undefined): CodeHunk[] {
  const old = codeLines(before, language);
  const current = codeLines(after, language);
  const keys = (lines: CodeLine[]): string[] => lines.map(({ key }) => key);
  const parts = diffArrays(keys(old), keys(current), { maxEditLength: MAX_EDITS });
  if (!parts) return [{ before: { start: 0, end: before.length }, after: { start: 0, end: after.length } }];
  const spanOf = (lines: CodeLine[], from: number, to: number): Span => {
    const start = (to > from ? lines[from]?.start : lines[from - 1]?.end) ?? 0;
    return { start, end: to > from ? (lines[to - 1] as CodeLine).end : start };
  };
  const hunks: CodeHunk[] = [];
  let oldAt = 0;
  let newAt = 0;
  let oldFrom = 0;
  let newFrom = 0;
  for (const { added, removed, count } of [...parts, { added: false, removed: false, count: 0 }]) {
    if (!added && !removed && (oldAt > oldFrom || newAt > newFrom))
      hunks.push({ before: spanOf(old, oldFrom, oldAt), after: spanOf(current, newFrom, newAt) });
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (!added && !removed) [oldFrom, newFrom] = [oldAt, newAt];
  }
  return hunks;
}

/** As codeHunks, with a hunk that opens a bracket joined to the one that closes it, so that each can be applied alone. */
export function separableHunks(before: string, after: string, language: Language | undefined): CodeHunk[] {
  const depthOf = (text: string, { start, end }: Span): number => {
    const marks = language ? tokenizeCode(text.slice(start, end), language).map((token) => token.text) : [];
    return marks.filter((mark) => /^[([{]$/.test(mark)).length - marks.filter((mark) => /^[)\]}]$/.test(mark)).length;
  };
  const joined: CodeHunk[] = [];
  let open = 0;
  for (const hunk of codeHunks(before, after, language)) {
    const last = open === 0 ? undefined : joined.pop();
    const from = (side: keyof CodeHunk): Span => ({ start: (last ?? hunk)[side].start, end: hunk[side].end });
    joined.push({ before: from('before'), after: from('after') });
    open += depthOf(after, hunk.after) - depthOf(before, hunk.before);
  }
  return joined;
}

function codeLines(text: string, language: Language | undefined): CodeLine[] {
  const tokens = language
    ? tokenizeCode(text, language)
    : Array.from(text.matchAll(/.*\S/g), (line) => ({ text: line[0], start: line.index }));
  const lines: CodeLine[] = [];
  for (const token of tokens) {
    const end = text.indexOf('\n', token.start + token.text.length) + 1 || text.length;
    const last = lines.at(-1);
    if (last && token.start < last.end) Object.assign(last, { end, key: `${last.key} ${token.text}` });
    else {
      const start = text.lastIndexOf('\n', token.start) + 1;
      lines.push({ start, end, key: (language === 'python' ? text.slice(start, token.start) : '') + token.text });
    }
  }
  return lines;
}
