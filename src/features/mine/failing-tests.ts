import { addedBy, lacksAName } from '../../engine/controls/missing-names.js';
import { innermost } from '../../engine/phases/nesting.js';
import type { DraftTrial } from '../authoring/index.js';
import { Dropped } from './result.js';
import { commandForTest, findPassing } from './trial-runs.js';

/** The test that ends a runner is among the first that go unreported. */
const MOST_RUN_ALONE = 8;

/** The tests that fail on the vulnerable code and pass on the fixed code. */
export async function findFailingTests(trial: DraftTrial): Promise<string[]> {
  const { flipped, unreported, before, after } = trial.flips;
  if (flipped.length > 0) return innermost(flipped, after.paths);
  if (unreported.length === 0)
    throw new Dropped('no-failing-test', 'no test fails on the vulnerable code and passes on the fixed code');
  if (lacksAName(before.log, addedBy(trial.prepared.reference.changes)))
    throw new Dropped('no-failing-test', 'its new tests do not build or load on the vulnerable code');

  for (const test of innermost(unreported, after.paths).slice(0, MOST_RUN_ALONE)) {
    if (await failsAlone(trial, test)) return [test];
  }
  throw new Dropped('no-failing-test', 'its tests end the runner on the vulnerable code, and none was found that does');
}

/** A stack overflow, an abort or a hang leaves no result for its own test, nor for those after it. */
async function failsAlone(trial: DraftTrial, test: string): Promise<boolean> {
  const run = commandForTest(trial, test);
  if (!run) return false;
  const withoutFix = await findPassing(trial, [], run);
  if (withoutFix.has(test)) return false;
  const withFix = await findPassing(trial, trial.prepared.reference.changes, run);
  return withFix.has(test);
}
