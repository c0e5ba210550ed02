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
  const pending: Ranges[] = [{ aStart: 0, aEnd: a.length, bStart: 0, bEnd: b.length }];
  for (let ranges = pending.pop(); ranges; ranges = pending.pop()) {
    const { inA, inB, size } = longestCommonBlock(a, places, ranges);
    if (size > 0) {
      pending.push({ ...ranges, aEnd: inA, bEnd: inB });
      pending.push({ ...ranges, aStart: inA + size, bStart: inB + size });
      continue;
    }
    for (const line of a.slice(ranges.aStart, ranges.aEnd)) edit.removed.push(line);
    for (const line of b.slice(ranges.bStart, ranges.bEnd)) edit.added.push(line);
  }
  return edit;
}

/** A range of lines in each of two texts. */
interface Ranges {
  aStart: number;
  aEnd: number;
  bStart: number;
  bEnd: number;
}

function longestCommonBlock(
  a: readonly string[],
  placesInB: ReadonlyMap<string | undefined, number[]>,
  { aStart, aEnd, bStart, bEnd }: Ranges,
): { inA: number; inB: number; size: number } {
  let best = { inA: 0, inB: 0, size: 0 };
  let runs = new Map<number, number>();
  for (let i = aStart; i < aEnd; i++) {
    const longer = new Map<number, number>();
    for (const j of placesInB.get(a[i]) ?? []) {
      if (j < bStart || j >= bEnd) continue;
      const size = (runs.get(j - 1) ?? 0) + 1;
      longer.set(j, size);
      if (size > best.size) best = { inA: i - size + 1, inB: j - size + 1, size };
    }
    runs = longer;
  }
  return best;
}
