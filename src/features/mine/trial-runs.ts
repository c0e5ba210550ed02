import { withBuilt } from '../../engine/phases/build.js';
import type { Check } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { DraftTrial } from '../authoring/index.js';

const BUILD_SECONDS = 1800;
const LEAST_SECONDS = 30;
const SLOWDOWN = 5;

/** Which of the fix's tests pass with these changes in place of the fix. `run` replaces their command. */
export function findPassing(trial: DraftTrial, changes: readonly FileChange[], run?: string): Promise<Set<string>> {
  const { prepared, flips } = trial;
  const poc = prepared.checks.find(({ name }) => name === 'poc') as Check;
  // Without its part of the fix, a test may hang.
  const seconds = Math.max(LEAST_SECONDS, SLOWDOWN * flips.after.seconds);
  return withBuilt(prepared, { ...prepared.reference, changes }, { timeoutSeconds: BUILD_SECONDS }, async (built) => {
    if (built.result && built.result.status !== 0) return new Set();
    const { tests } = await built.run({ ...poc, run: run ?? poc.run }, seconds);
    return new Set([...tests].flatMap(([name, status]) => (status === 'pass' ? name : [])));
  });
}
