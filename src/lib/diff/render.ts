import { diffArrays } from 'diff';
import { without } from '../groups.js';
import { remember } from '../memo.js';
import { splitLines, toBytes, toText, withoutEnding } from './bytes.js';
import type { FileChange, FileMode, FileState } from './changes.js';
import { NO_FILE } from './header-names.js';

const GIT_MODES: Record<FileMode, string> = { file: '100644', executable: '100755', symlink: '120000' };
const CONTEXT = 3;
/** A minimal diff costs the number of lines times the number of edits. All files share this allowance. */
const DIFF_STEPS = 20_000_000;
const MAX_EDITS = 2000;

/** A git-style diff for display. A huge rewrite is shown as one removal and one addition, a binary file as a stub. */
export function renderDiff(changes: readonly FileChange[]): string {
  const allowance = { steps: DIFF_STEPS };
  return changes
    .flatMap(splitTypeChange)
    .map((change) => renderChange(change, allowance))
    .join('');
}

interface ChangedLines {
  added: readonly string[];
  removed: readonly string[];
}

const changed = new WeakMap<FileChange, ChangedLines>();

/** The lines that one side has more often than the other, in file order and without endings. Moves do not show. */
export function changedLines(change: FileChange): ChangedLines {
  return remember(changed, change, () => {
    const old = linesOf(change.before).map(withoutEnding);
    const current = linesOf(change.after).map(withoutEnding);
    return { added: without(current, old).map(toText), removed: without(old, current).map(toText) };
  });
}

function linesOf(file: FileState | null): string[] {
  return splitLines(file?.content.toString('latin1') ?? '');
}

function splitTypeChange(change: FileChange): FileChange[] {
  const { before, after } = change;
  if (!before || !after || (before.mode === 'symlink') === (after.mode === 'symlink')) return [change];
  return [
    { ...change, after: null },
    { ...change, before: null },
  ];
}

function renderChange(change: FileChange, allowance: { steps: number }): string {
  const { path, before, after } = change;
  const oldName = quoteName(`a/${path}`);
  const newName = quoteName(`b/${path}`);
  const header = `diff --git ${oldName} ${newName}\n${renderModes(change)}`;
  if (contentOf(before).equals(contentOf(after))) return header;

  const from = before ? oldName : NO_FILE;
  const to = after ? newName : NO_FILE;
  if (isBinary(before) || isBinary(after)) return `${header}Binary files ${from} and ${to} differ\n`;
  const label = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  const hunks = renderHunks(signLines(linesOf(before), linesOf(after), allowance));
  return `${header}--- ${label(from)}\n+++ ${label(to)}\n${toText(hunks)}`;
}

function renderModes({ before, after }: FileChange): string {
  if (!before) return after ? `new file mode ${GIT_MODES[after.mode]}\n` : '';
  if (!after) return `deleted file mode ${GIT_MODES[before.mode]}\n`;
  if (before.mode === after.mode) return '';
  return `old mode ${GIT_MODES[before.mode]}\nnew mode ${GIT_MODES[after.mode]}\n`;
}

function contentOf(file: FileState | null): Buffer {
  return file?.content ?? Buffer.alloc(0);
}

/** Git's own test. */
function isBinary(file: FileState | null): boolean {
  return file?.content.subarray(0, 8000).includes(0) ?? false;
}

function quoteName(name: string): string {
  if (!/["\\\p{Cc}]/u.test(name)) return name;
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${toBytes(name)
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, octal)}"`;
}

/** Every line of both files, each behind its sign. */
function signLines(old: string[], current: string[], allowance: { steps: number }): string[] {
  const shorter = Math.min(old.length, current.length);
  let head = 0;
  while (head < shorter && old[head] === current[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === current.at(-1 - tail)) tail++;

  const removed = old.slice(head, old.length - tail);
  const added = current.slice(head, current.length - tail);
  const middle = diffLines(removed, added, allowance);
  return [...withSign(' ', old.slice(0, head)), ...middle, ...withSign(' ', old.slice(old.length - tail))];
}

/** A minimal diff if the allowance covers it, or else all the removals and then all the additions. */
function diffLines(removed: string[], added: string[], allowance: { steps: number }): string[] {
  const replaceAll = (): string[] => [...withSign('-', removed), ...withSign('+', added)];
  if (removed.length === 0 || added.length === 0) return replaceAll();

  const size = removed.length + added.length;
  const maxEditLength = Math.min(MAX_EDITS, Math.floor(allowance.steps / size));
  const parts = maxEditLength > 0 ? diffArrays(removed, added, { maxEditLength }) : undefined;
  const lines = parts ? parts.flatMap((part) => withSign(signOf(part), part.value)) : replaceAll();
  const edits = lines.filter((line) => line[0] !== ' ').length;
  allowance.steps -= size * Math.min(maxEditLength, edits);
  return lines;
}

function signOf(part: { added: boolean; removed: boolean }): string {
  if (part.added) return '+';
  return part.removed ? '-' : ' ';
}

function withSign(sign: string, lines: readonly string[]): string[] {
  return lines.map((line) => sign + line);
}

function renderHunks(lines: readonly string[]): string {
  let text = '';
  let added = 0;
  let removed = 0;
  for (const { start, end } of findHunkSpans(lines)) {
    const body = lines.slice(start, end);
    const plus = body.filter((line) => line[0] === '+').length;
    const minus = body.filter((line) => line[0] === '-').length;
    const oldRange = renderRange(start - added, body.length - plus);
    const newRange = renderRange(start - removed, body.length - minus);
    text += `@@ -${oldRange} +${newRange} @@\n${body.map(markMissingNewline).join('')}`;
    added += plus;
    removed += minus;
  }
  return text;
}

/** Each change with its context. Spans that touch become one. */
function findHunkSpans(lines: readonly string[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  for (const [index, line] of lines.entries()) {
    if (line[0] === ' ') continue;
    const last = spans.at(-1);
    if (last && index - CONTEXT <= last.end) last.end = index + CONTEXT + 1;
    else spans.push({ start: Math.max(index - CONTEXT, 0), end: index + CONTEXT + 1 });
  }
  return spans;
}

/** An empty range is named by the line before it. */
function renderRange(skipped: number, count: number): string {
  if (count === 0) return `${skipped},0`;
  return count === 1 ? `${skipped + 1}` : `${skipped + 1},${count}`;
}

function markMissingNewline(line: string): string {
  return line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`;
}
