import { derivedTimeout, FIRST_RUN_SECONDS, repeat } from '../../engine/controls/controls.js';
import { withBuilt } from '../../engine/phases/build.js';
import { excerptOfLog } from '../../engine/phases/excerpt.js';
import { stepLog } from '../../engine/phases/observation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type Patch, type PreparedCase, resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { withTests } from './branch-changes.js';
import { assessFixTests, type FixTestResult, type Runs } from './fix-test-result.js';
import type { FixTests } from './fix-tests.js';

/** On the base, tests count as hanging when they take this much longer than on the branch, also when run alone. */
const HANG_FACTOR = 4;
const HANG_SECONDS = 5;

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
      : built.repeating(fixTests.check, (run) => repeat(times, () => run(seconds))),
  );
}

/** Runs the tests on the branch and on the base. */
export async function tryFixTests(
  validated: ValidatedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<FixTestResult> {
  const compareWith = await tryOnBranch(validated, code, fixTests);
  return compareWith([]);
}

/** Runs the tests on the branch. The result runs them on other code, which then stands for the base. */
export async function tryOnBranch(
  validated: ValidatedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<(other: readonly FileChange[]) => Promise<FixTestResult>> {
  const { check } = fixTests;
  const ofBase = validated.controls.checks.regression;
  const timeLimit = timeLimitOf(validated, fixTests);
  const head = await runFixTests(validated, code, fixTests, check.repeats, timeLimit);
  if (typeof head === 'string') return async () => unbuilt(head);
  const slowest = Math.max(...head.map(({ seconds }) => seconds));
  const timeoutSeconds = check.timeout ?? Math.min(timeLimit, derivedTimeout([slowest]));
  const hangSeconds = check.timeout ?? Math.min(timeLimit, HANG_FACTOR * slowest + HANG_SECONDS);
  return async (other) => {
    const base = await runFixTests(validated, other, fixTests, check.repeats, hangSeconds);
    return assessFixTests({ fixTests, code, head, base, timeoutSeconds, ofBase: ofBase?.expected });
  };
}

/** Runs the tests once, on the branch. With no base to compare, a result other than a failure says nothing. */
export async function tryOnBranchAlone(
  validated: ValidatedCase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<FixTestResult> {
  const timeoutSeconds = timeLimitOf(validated, fixTests);
  const head = await runFixTests(validated, code, fixTests, 1, timeoutSeconds);
  if (typeof head === 'string') return unbuilt(head);
  const ofBase = validated.controls.checks.regression?.expected;
  return assessFixTests({ fixTests, code, head, base: '', timeoutSeconds, ofBase });
}

/** The branch's tests may be slow where the base's are not, but a hang must not cost half an hour. */
function timeLimitOf({ controls }: ValidatedCase, { check }: FixTests): number {
  return check.timeout ?? Math.max(120, controls.checks.regression?.timeoutSeconds ?? 0);
}

function unbuilt(log: string): FixTestResult {
  return { kind: 'unbuilt', log, excerpt: excerptOfLog(log) };
}
