import { changesToBuild } from '../../engine/admission/admission.js';
import { challenge } from '../../engine/challenge/phase.js';
import { withBuilt } from '../../engine/phases/build.js';
import { innermost, type TestPaths } from '../../engine/phases/nesting.js';
import { type Execution, execute } from '../../engine/phases/phases.js';
import { type Check, resolvePatch } from '../../engine/prepare/prepared-case.js';
import { allTestRunners } from '../../languages/test-runners.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { distinct, without } from '../../lib/groups.js';
import { literally } from '../../lib/text.js';
import { areFindingsAccepted } from './accepted-findings.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';

/** The base's tests on a branch. */
export interface RegressionResult extends Execution {
  /** Those that no longer pass, apart from those that the maintainer accepts. */
  broken: string[];
  accepted: string[];
  /** The sanitizers' reports come only from accepted tests that the branch has mended. */
  acceptsFindings?: boolean;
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
  const hasFindings = Boolean(merged.evidence.phases.regression?.failure?.findings.length);
  if (hasFindings && merged.accepted.length > 0 && merged.broken.length === 0)
    merged.acceptsFindings = await areFindingsAccepted(validated, branch, merged.accepted);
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

/** Accepting a test excuses its failure. That alone excuses no sanitizer's report, and no run that was stopped. */
export function breaksTests({ evidence, broken, accepted, acceptsFindings }: RegressionResult): boolean {
  const failure = evidence.phases.regression?.failure;
  if (!failure) return false;
  if ((failure.findings.length > 0 && !acceptsFindings) || failure.status === null) return true;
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
