import { diffArrays } from 'diff';
import { PACKS } from '../index.js';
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
  const hunks: CodeHunk[] = [];
  let oldAt = 0;
  let newAt = 0;
  let oldFrom = 0;
  let newFrom = 0;
  const closeHunk = (): void => {
    if (oldAt === oldFrom && newAt === newFrom) return;
    hunks.push({ before: spanOfLines(old, oldFrom, oldAt), after: spanOfLines(current, newFrom, newAt) });
  };
  for (const { added, removed, count } of parts) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else {
      closeHunk();
      oldAt += count;
      newAt += count;
      oldFrom = oldAt;
      newFrom = newAt;
    }
  }
  closeHunk();
  return hunks;
}

/** With no lines, the empty span at the end of the line before. */
function spanOfLines(lines: readonly CodeLine[], from: number, to: number): Span {
  if (to > from) return { start: (lines[from] as CodeLine).start, end: (lines[to - 1] as CodeLine).end };
  const at = lines[from - 1]?.end ?? 0;
  return { start: at, end: at };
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
  const indentationCounts = language !== undefined && PACKS[language].syntax.blocks === 'indentation';
  const lines: CodeLine[] = [];
  for (const token of tokens) {
    const lineBreak = text.indexOf('\n', token.start + token.text.length);
    const end = lineBreak < 0 ? text.length : lineBreak + 1;
    const last = lines.at(-1);
    if (last && token.start < last.end) {
      last.end = end;
      last.key += ` ${token.text}`;
      continue;
    }
    const start = text.lastIndexOf('\n', token.start) + 1;
    const indentation = indentationCounts ? text.slice(start, token.start) : '';
    lines.push({ start, end, key: indentation + token.text });
  }
  return lines;
}
