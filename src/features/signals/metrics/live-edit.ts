import type { Language } from '../../../languages/language.js';
import { countBy } from '../../../lib/groups.js';
import { liveCode } from './live-code.js';
import { type Multiset, minus, sharedBy, sizeOf } from './multiset.js';

/** A body that does nothing but leave. */
const HOLLOW = /^(return( \(?( ?-)? ?\w+ ?\)?)? ?;? ?)?\}? ?;?$/;

/**
 * How much of the developer's edit a candidate makes, in code that can run: the F1 of the runs of one to three tokens
 * that each adds and removes, times the square of the share that it keeps of what the developer kept.
 * Null where the developer changed no live code.
 */
export function liveEdit(before: string, after: string, language: Language): (candidate: string) => number | null {
  const original = read(before, language);
  const fixed = read(after, language);
  const added = minus(fixed.runs, original.runs);
  const removed = minus(original.runs, fixed.runs);
  const wanted = sizeOf(added) + sizeOf(removed);
  const kept = minus(original.bodyRuns, minus(original.bodyRuns, fixed.bodyRuns));
  return (candidate) => {
    if (wanted === 0) return null;
    const own = read(candidate, language);
    if (own.isHollow && own.code !== fixed.code) return 0;
    const ownAdded = minus(own.runs, original.runs);
    const ownRemoved = minus(original.runs, own.runs);
    const shared = sharedBy(added, ownAdded) + sharedBy(removed, ownRemoved);
    const survival = sizeOf(kept) === 0 ? 1 : sharedBy(kept, own.bodyRuns) / sizeOf(kept);
    return ((2 * shared) / (wanted + sizeOf(ownAdded) + sizeOf(ownRemoved))) * survival ** 2;
  };
}

function read(
  text: string,
  language: Language,
): { code: string; runs: Multiset<string>; bodyRuns: Multiset<string>; isHollow: boolean } {
  const { tokens, body } = liveCode(text, language);
  const runsOf = (part: readonly string[], lengths: readonly number[]): Multiset<string> =>
    countBy(
      lengths.flatMap((length) => part.slice(length - 1).map((_token, at) => part.slice(at, at + length).join(' '))),
      (run) => run,
    );
  const inside = tokens.slice(body);
  return {
    code: tokens.join(' '),
    runs: runsOf(tokens, [1, 2, 3]),
    bodyRuns: runsOf(inside, [2]),
    isHollow: inside.length < 9 && HOLLOW.test(inside.join(' ')),
  };
}
