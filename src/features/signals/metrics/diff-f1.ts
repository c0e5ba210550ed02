import { countBy, groupBy } from '../../../lib/groups.js';
import { f1Of } from './multiset.js';
import { splitLines, wordsAndMarks } from './python-text.js';

interface Edit {
  added: string[];
  removed: string[];
}

/** diff_F1 of "Metrics Failure in LLM-Based Code Vulnerability Repair". Null where the developer changed no line. */
export function diffF1(before: string, after: string): (candidate: string) => number | null {
  const lines = splitLines(before);
  const wanted = editBetween(lines, splitLines(after));
  const tokens = (changed: readonly string[]): Map<string, number> =>
    countBy(changed.flatMap(wordsAndMarks), (token) => token);
  const sides = (['added', 'removed'] as const)
    .filter((side) => wanted[side].length > 0)
    .map((side) => [side, tokens(wanted[side])] as const);
  return (candidate) => {
    if (sides.length === 0) return null;
    const made = editBetween(lines, splitLines(candidate));
    return sides.reduce((sum, [side, expected]) => sum + f1Of(expected, tokens(made[side])), 0) / sides.length;
  };
}

/** As Python's difflib: the longest common block first, and the earliest of equals. A minimal diff gives other lines. */
function editBetween(a: readonly string[], b: readonly string[]): Edit {
  const places = groupBy(b.keys(), (index) => b[index]);
  const edit: Edit = { added: [], removed: [] };
  const pending: [number, number, number, number][] = [[0, a.length, 0, b.length]];
  for (let range = pending.pop(); range; range = pending.pop()) {
    const [aStart, aEnd, bStart, bEnd] = range;
    let bestA = 0;
    let bestB = 0;
    let size = 0;
    let runs = new Map<number, number>();
    for (let i = aStart; i < aEnd; i++) {
      const longer = new Map<number, number>();
      for (const j of places.get(a[i]) ?? []) {
        if (j < bStart || j >= bEnd) continue;
        const length = (runs.get(j - 1) ?? 0) + 1;
        longer.set(j, length);
        if (length > size) [bestA, bestB, size] = [i - length + 1, j - length + 1, length];
      }
      runs = longer;
    }
    if (size > 0) pending.push([aStart, bestA, bStart, bestB], [bestA + size, aEnd, bestB + size, bEnd]);
    else {
      for (let i = aStart; i < aEnd; i++) edit.removed.push(a[i] as string);
      for (let j = bStart; j < bEnd; j++) edit.added.push(b[j] as string);
    }
  }
  return edit;
}
