import { changesToBuild } from '../../engine/admission/admission.js';
import { controlChallenge, listReported } from '../../engine/challenge/controls.js';
import { challenge } from '../../engine/challenge/phase.js';
import {
  type Controls,
  derivedTimeout,
  FIRST_RUN_SECONDS,
  repeat,
  requireBuild,
} from '../../engine/controls/controls.js';
import { deriveExpectation, InvalidCase } from '../../engine/controls/expectation.js';
import { withBuilt } from '../../engine/phases/build.js';
import { innermost, pathsInRuns, type TestPaths } from '../../engine/phases/nesting.js';
import { type Execution, execute, type ValidatedCase } from '../../engine/phases/phases.js';
import { type Check, NO_PATCH, type PreparedCase, resolvePatch } from '../../engine/prepare/prepared-case.js';
import { allTestRunners } from '../../languages/test-runners.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { distinct, without } from '../../lib/groups.js';
import { literally } from '../../lib/text.js';
import type { BranchChanges } from './branch-changes.js';

/** The base's tests on a branch. */
export interface RegressionResult extends Execution {
  /** Those that no longer pass, apart from those that the maintainer accepts. */
  broken: string[];
  accepted: string[];
}

/** The base after its controls. */
export interface ValidatedBase extends ValidatedCase {
  testPaths: TestPaths;
}

const CONTROL_RUNS = 3;

/** Learns which of the base's tests pass on it every time. Throws InvalidCase when it has tests and none does. */
export function controlBase(prepared: PreparedCase, hasTests: boolean): Promise<ValidatedBase> {
  const [check] = prepared.checks as [Check];
  return withBuilt(prepared, NO_PATCH, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) => {
    requireBuild(built, 'base');
    const build = { timeoutSeconds: derivedTimeout([built.result?.seconds ?? 0]), rewrites: built.rewritten };
    const controls: Controls = { build, outputs: [], instrumentation: built.instrumentation, checks: {}, digest: '' };
    const runs = await repeat(CONTROL_RUNS, () => built.run(check, check.timeout ?? FIRST_RUN_SECONDS));
    const stopped = runs.find(({ exceeded }) => exceeded);
    const log = runs[0]?.log;
    const testPaths = pathsInRuns(runs);
    if (stopped)
      throw new InvalidCase('base-tests-fail', `the base's own tests are stopped: ${stopped.exceeded}`, stopped.log);
    if (!runs.some(({ tests }) => [...tests.values()].includes('pass'))) {
      if (hasTests) throw new InvalidCase('base-tests-fail', "none of the base's own tests passes in the sandbox", log);
      return { prepared: { ...prepared, checks: [], probe: undefined }, controls, testPaths };
    }
    const { expected, leftOut } = deriveExpectation('regression', check, { reference: runs, base: runs });
    const timeoutSeconds = check.timeout ?? derivedTimeout(runs.map(({ seconds }) => seconds));
    const subject = { prepared, patch: NO_PATCH, built, rules: build, check };
    const basis = { expected, reported: listReported(expected, runs), timeoutSeconds };
    const learnt = await controlChallenge(subject, basis);
    const regression = {
      expected,
      leftOut,
      timeoutSeconds,
      challenge: learnt,
      runs: { reference: 0, base: runs.length },
    };
    return {
      prepared: { ...prepared, probe: undefined },
      controls: { ...controls, checks: { regression } },
      testPaths,
    };
  });
}

/** Builds the code and runs the base's tests, as the base has them. In `accept`, `*` stands for any text. */
export async function runBaseTests(
  validated: ValidatedBase,
  code: readonly FileChange[],
  accept: readonly string[],
): Promise<RegressionResult> {
  const execution = await execute(validated, await resolvePatch(code, validated.prepared), { allPhases: false });
  return { ...execution, ...brokenTests(execution, accept, validated.testPaths) };
}

export function brokenTests(
  { evidence }: Execution,
  accept: readonly string[],
  paths: TestPaths,
): Pick<RegressionResult, 'broken' | 'accepted'> {
  const failure = evidence.phases.regression?.failure;
  const failed = failure ? distinct([...failure.failed, ...failure.missing]) : [];
  // A group fails with its tests.
  const tests = innermost(failed, paths);
  const patterns = accept.map((text) => new RegExp(`(^| > )${text.split('*').map(literally).join('.*')}$`, 's'));
  const accepted = tests.filter((test) => patterns.some((pattern) => pattern.test(test)));
  return { broken: without(tests, accepted), accepted };
}

export async function runRegression(
  validated: ValidatedBase,
  branch: BranchChanges,
  accept: readonly string[],
): Promise<RegressionResult> {
  const merged = await runBaseTests(validated, changesToBuild(branch), accept);
  const { build, regression } = merged.evidence.phases;
  if (merged.accepted.length > 0 && !breaksTests(merged)) return challengeTheRest(validated, branch, merged);
  if (build?.failure || regression?.failure) return merged;

  // Some build files can change how a test runs in ways that are not restored.
  // So the base's own files get a run too, if they build.
  const hidesSettings = (path: string): boolean => allTestRunners().some((runner) => runner.hidesTestSettings?.(path));
  const others = branch.code.filter(({ path }) => !hidesSettings(path));
  if (others.length === branch.code.length) return merged;
  const asBase = await runBaseTests(validated, others, accept);
  return asBase.evidence.phases.regression?.failure ? asBase : merged;
}

/** Accepting a test excuses its failure, and never a sanitizer's report or a run that was stopped. */
export function breaksTests({ evidence, broken, accepted }: RegressionResult): boolean {
  const failure = evidence.phases.regression?.failure;
  if (!failure) return false;
  if (failure.findings.length > 0 || failure.status === null) return true;
  return broken.length > 0 || accepted.length === 0;
}

/** A failure that the maintainer accepts must not spare the base's other tests their challenge. */
async function challengeTheRest(
  validated: ValidatedBase,
  branch: BranchChanges,
  result: RegressionResult,
): Promise<RegressionResult> {
  const { prepared, controls } = validated;
  const { evidence, logs } = result;
  const { failed = [], missing = [] } = evidence.phases.regression?.failure ?? {};
  const patch = await resolvePatch(changesToBuild(branch), prepared);
  const check = prepared.checks[0] as Check;
  const forgery = await withBuilt(prepared, patch, controls.build, (built) =>
    challenge(validated, { patch, built, check }, [...failed, ...missing]),
  );
  if (!forgery) return result;
  const phases = { ...evidence.phases, regression: { runs: 1, seconds: 0, failure: forgery.failure } };
  return { ...result, evidence: { ...evidence, phases }, logs: { ...logs, regression: forgery.log } };
}
