import { derivedTimeout, FIRST_RUN_SECONDS, repeat } from '../../engine/controls/controls.js';
import { withBuilt } from '../../engine/phases/build.js';
import { stepLog } from '../../engine/phases/observation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type Patch, type PreparedCase, resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { withTests } from './branch-changes.js';
import { assessFixTests, type FixTestResult, type Runs } from './fix-test-result.js';
import type { FixTests } from './fix-tests.js';

export async function patchWithTests(
  prepared: PreparedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<Patch> {
  const free = code.filter(({ path }) => !fixTests.held?.includes(path));
  return resolvePatch(await withTests(free, fixTests), prepared);
}

export async function runFixTests(
  { prepared }: ValidatedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
  times: number,
  seconds: number,
): Promise<Runs> {
  const patch = await patchWithTests(prepared, code, fixTests);
  return withBuilt(prepared, patch, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) =>
    built.result && built.result.status !== 0
      ? stepLog(built.result)
      : repeat(times, () => built.run(fixTests.check, seconds)),
  );
}

/** Runs a trial on the branch and on the base. */
export async function tryFixTests(
  validated: ValidatedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<FixTestResult> {
  const { check } = fixTests;
  const ofBase = validated.controls.checks.regression;
  // The branch's tests may be slow where the base's are not, but a hang must not cost half an hour.
  const timeLimit = check.timeout ?? Math.max(120, ofBase?.timeoutSeconds ?? 0);
  const head = await runFixTests(validated, code, fixTests, check.repeats, timeLimit);
  if (typeof head === 'string') return { kind: 'unbuilt', log: head };
  const timeoutSeconds = check.timeout ?? Math.min(timeLimit, derivedTimeout(head.map(({ seconds }) => seconds)));
  const base = await runFixTests(validated, [], fixTests, check.repeats, timeoutSeconds);
  return assessFixTests({ fixTests, code, head, base, timeoutSeconds, ofBase: ofBase?.expected });
}
