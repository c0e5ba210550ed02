import { diffArrays } from 'diff';

/** Replaces the ancestor's lines from `start` up to, but not including, `end`. */
interface Replacement {
  start: number;
  end: number;
  lines: string[];
}

const MOST_CHANGED_LINES = 2000;

/** Merges two versions of a text, line by line. Where both change the same lines, `preferred` wins. */
export function mergeTexts(ancestor: string, other: string, preferred: string): string {
  const lines = splitLines(ancestor);
  const winning = findReplacements(lines, splitLines(preferred));
  const others = findReplacements(lines, splitLines(other));
  const kept = others.filter((one) => !winning.some((winner) => conflict(one, winner)));
  const lastFirst = [...winning, ...kept].sort((a, b) => b.start - a.start);
  return lastFirst
    .reduce((text, one) => [...text.slice(0, one.start), ...one.lines, ...text.slice(one.end)], lines)
    .join('');
}

function conflict(a: Replacement, b: Replacement): boolean {
  const hasInsertion = a.start === a.end || b.start === b.end;
  // An insertion beside the other side's change may be a part of that change.
  return hasInsertion ? a.start <= b.end && b.start <= a.end : a.start < b.end && b.start < a.end;
}

function findReplacements(before: string[], after: string[]): Replacement[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return [{ start: 0, end: before.length, lines: after }];
  const replacements: Replacement[] = [];
  let position = 0;
  let open: Replacement | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) {
      position += value.length;
      open = undefined;
      continue;
    }
    if (!open) {
      open = { start: position, end: position, lines: [] };
      replacements.push(open);
    }
    if (added) open.lines.push(...value);
    else position += value.length;
    open.end = position;
  }
  return replacements;
}

function splitLines(text: string): string[] {
  return text.split(/(?<=\n)/).filter((line) => line !== '');
}
