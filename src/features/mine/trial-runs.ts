import { withBuilt } from '../../engine/phases/build.js';
import type { Check } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { DraftTrial } from '../authoring/index.js';

const BUILD_SECONDS = 1800;
const LEAST_SECONDS = 30;
const SLOWDOWN = 5;

/** The command for one of the fix's tests. Undefined if the runner cannot choose tests by name. */
export function commandForTest({ draft, testPlan, prepared, flips }: DraftTrial, test: string): string | undefined {
  const path = flips.after.paths.get(test);
  if (!path) return undefined;
  const { from_fix: laid, inline_from_fix: inline = [] } = prepared.spec.poc;
  const files = [...laid.filter(testPlan.holdsTests), ...inline];
  const run = testPlan.test(files, prepared.base, [path]);
  return run === draft.poc.run ? undefined : run;
}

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
