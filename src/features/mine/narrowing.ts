// Narrows a release to the tests about the flaw, and to the hunks that those need.
import { listHunks, type PlacedHunk, placeOf, withHunks } from '../../lib/diff/placed-hunks.js';
import { distinct, without } from '../../lib/groups.js';
import { minimise } from '../../lib/minimise.js';
import type { DraftTrial } from '../authoring/index.js';
import type { Advisory } from './osv.js';
import { relevanceTo } from './relevance.js';
import { Dropped } from './result.js';
import { findPassing } from './trial-runs.js';

export interface Narrowed {
  tests: string[];
  /** Undefined if the whole change is the fix. */
  fix?: { paths: string[]; hunks_at: string[] };
}

const MOST_TRIES = 40;
/** One shared word is often chance. */
const LEAST_RELEVANCE = 2;

export async function narrowRelease(
  trial: DraftTrial,
  tests: readonly string[],
  advisory: Advisory,
): Promise<Narrowed> {
  const { changes } = trial.prepared.reference;
  const { before, after } = trial.flips;
  const relevanceOfTitle = relevanceTo(advisory);
  const relevanceOf = (test: string): number => relevanceOfTitle((after.paths.get(test) ?? [test]).slice(-2).join(' '));
  const best = Math.max(...tests.map(relevanceOf));
  const nearest = tests.filter((test) => relevanceOf(test) === best);

  const unbroken = [...after.tests.keys()].filter((test) =>
    [before, after].every((run) => run.tests.get(test) === 'pass'),
  );
  let passing = new Set(tests);
  const tries: Set<string>[] = [];
  const suffice = async (hunks: readonly PlacedHunk[]): Promise<boolean> => {
    const passed = await findPassing(trial, withHunks(changes, hunks));
    tries.push(passed);
    const isEnough = [...nearest, ...unbroken].every((test) => passed.has(test));
    if (isEnough) passing = passed;
    return isEnough;
  };
  const all = listHunks(changes);
  const needed = await minimise(all, suffice, MOST_TRIES);

  // A release that changes one thing is the fix, whatever its tests are called.
  if (best < LEAST_RELEVANCE && all.length > 1 && !(best > 0 && needed.length === all.length))
    throw new Dropped('unrelated-tests', 'the release changes more than the flaw, and no test is named for the flaw');
  const others = without(tests, nearest).filter((test) => passing.has(test) && needsTheSameFix(test, nearest, tries));
  const kept = [...nearest, ...others];
  if (needed.length === all.length) return { tests: kept };
  return { tests: kept, fix: { paths: distinct(needed.map(({ path }) => path)), hunks_at: needed.map(placeOf) } };
}

/**
 * Hunks of other work stay if they cannot be dropped one by one, or the tries run out. Their tests then pass too, and
 * would reject a patch that fixes only the flaw.
 */
function needsTheSameFix(test: string, nearest: readonly string[], tries: readonly Set<string>[]): boolean {
  if (tries.length >= MOST_TRIES) return false;
  const withTheFlaw = tries.filter((passed) => !nearest.some((one) => passed.has(one)));
  return !withTheFlaw.some((passed) => passed.has(test));
}
