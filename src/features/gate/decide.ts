import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { classifyFault } from '../../engine/verdict/faults.js';
import { describeFailure } from '../../engine/verdict/verdict.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { counted, truncateList } from '../../lib/text.js';
import type { GatePlan } from './base-case.js';
import { compareBehaviour } from './behaviour.js';
import { type BranchChanges, sortBranchChanges } from './branch-changes.js';
import type { FixTestResult } from './fix-test-result.js';
import { type FixTests, planFixTests, planReproduction, type Reproduction } from './fix-tests.js';
import { revertEachHunk } from './pinning.js';
import { brokenTests, controlBase, runRegression } from './regression.js';
import { type Decision, decision, type GateResult, undecided } from './result.js';
import { tryFixTests } from './run-fix-tests.js';

export interface GateRequest {
  plan: GatePlan;
  changes: readonly FileChange[];
  reproduction: Reproduction | undefined;
  accept: readonly string[];
  jobs: number;
}

/** What is known so far. It survives a fault of the machine's. */
export type GateFindings = Omit<GateResult, keyof Decision>;

const MOST_NAMED = 20;

export async function judgeBranch(
  prepared: PreparedCase,
  request: GateRequest,
  found: GateFindings,
): Promise<Decision> {
  const { plan, changes, reproduction, accept, jobs } = request;
  const branchChanges = await sortBranchChanges(changes, prepared);
  found.flags.push(...branchChanges.flags);
  found.notes.push(...branchChanges.notes);
  if (branchChanges.code.length === 0)
    return decision('no-patch', 'the branch changes nothing but tests and how they are run');

  const hasTests = plan.settings.test !== undefined || prepared.base.paths().some(plan.testPlan.holdsTests);
  const validated = await controlBase(prepared, hasTests);
  noteControls(validated, plan, found);
  const held = await runRegression(validated, branchChanges);
  const { build, regression } = held.evidence.phases;
  found.phases.build = build ? (build.failure ? 'fail' : 'pass') : 'not-run';
  if (build?.failure)
    return decision('build-failed', `the branch does not build: ${describeFailure(build.failure)}`, held.logs.build);
  if (held.evidence.tampering.length > 0) return decision('sanitizer-disabled', held.evidence.tampering.join('; '));

  const { broken, accepted } = brokenTests(held, accept, plan.testPlan.report);
  const failure = regression?.failure;
  const isAccepted =
    failure && broken.length === 0 && accepted.length > 0 && failure.findings.length === 0 && failure.status !== null;
  found.accepted = accepted;
  if (regression) found.phases.regression = failure && !isAccepted ? 'fail' : 'pass';

  const ofCommand = reproduction && planReproduction(plan, changes, reproduction);
  found.flags.push(...(ofCommand?.flags ?? []));
  found.notes.push(...(ofCommand?.notes ?? []));
  const attempts = ofCommand ? [ofCommand] : planFixTests(plan, validated, branchChanges);
  const fixResult = await firstFixTestResult(validated, branchChanges, attempts);
  const named = (tests: string[], whole: string): string[] =>
    tests.map((test) => (test === WHOLE_COMMAND ? whole : test));
  const testCommand = reproduction?.command ?? "the branch's test command";
  if (fixResult) found.phases.poc = fixResult.kind === 'shown' ? 'pass' : 'fail';
  if (fixResult?.kind === 'shown') found.evidence = named(fixResult.tests, testCommand);
  const isFlawLeft =
    fixResult?.kind === 'fails-on-both' && (reproduction || fixResult.tests.some((test) => !broken.includes(test)));
  if (failure && !isAccepted && !isFlawLeft) {
    found.failed = named(broken, "the base's test command");
    const what = broken.some((test) => test !== WHOLE_COMMAND)
      ? `${broken.length} of the base's tests`
      : "the base's tests";
    return decision(
      'regression-failed',
      `the branch breaks ${what} (${describeFailure({ ...failure, failed: broken })})`,
      held.logs.regression,
    );
  }
  if (!fixResult)
    return decision('no-test', 'the branch adds or changes no test, so nothing shows that it fixes anything');
  if (fixResult.kind !== 'shown' && 'tests' in fixResult) found.failed = named(fixResult.tests, testCommand);
  if (fixResult.kind !== 'shown') return unshown(fixResult, reproduction ? 'the reproduction' : "the branch's test");

  // Neither of these changes the verdict, so neither may fail it.
  const aside =
    (what: string) =>
    (error: unknown): undefined =>
      void found.notes.push(`${what}: ${classifyFault(error).detail}.`);
  found.hunks =
    (await revertEachHunk(validated, branchChanges, fixResult, { jobs, accepted }).catch(
      aside('No hunk was reverted'),
    )) ?? [];
  const probed =
    prepared.probe &&
    (await compareBehaviour(validated, prepared.probe, branchChanges.code).catch(aside('The probe did not run')));
  if (probed) found.probe = probed;
  const kept = regression ? `, and ${accepted.length > 0 ? "the base's other" : "the base's"} tests still pass` : '';
  return decision(
    'shown-to-fix',
    `${counted(found.evidence.length, 'test')} failed on the base and passed on the branch${kept}`,
    fixResult.log,
  );
}

function noteControls({ controls }: ValidatedCase, { testPlan, trees }: GatePlan, found: GateFindings): void {
  const { regression } = controls.checks;
  found.required = regression?.expected.required.length ?? 0;
  const skipped = testPlan.skipped?.(trees.base) ?? [];
  if (skipped.length > 0) {
    found.notes.push(`Not run, since no test was recognised in them: ${truncateList(skipped, MOST_NAMED).join(', ')}.`);
  }
  if (!regression) {
    found.flags.push('poc-only');
    found.notes.push('The base has no tests, so a branch that breaks everything else would pass.');
    return;
  }
  const unusable = regression.leftOut.filter(({ why }) => why !== 'skipped').length;
  if (unusable > 0)
    found.notes.push(
      `Not required, since they do not always pass on the base in the sandbox: ${counted(unusable, 'test')}.`,
    );
  if (testPlan.report === 'exit') found.notes.push("This project's tests are judged by their exit status alone.");
}

async function firstFixTestResult(
  validated: ValidatedCase,
  { code }: BranchChanges,
  [together, ...alone]: FixTests[],
): Promise<FixTestResult | undefined> {
  const first = together && (await tryFixTests(validated, code, together));
  for (const fixTests of first?.kind === 'needs-the-fix' ? alone : []) {
    const fixResult = await tryFixTests(validated, code, fixTests);
    if (fixResult.kind === 'shown') return fixResult;
  }
  return first;
}

function unshown({ kind, log }: Exclude<FixTestResult, { kind: 'shown' }>, what: string): Decision {
  const decisions: Record<typeof kind, Decision> = {
    unbuilt: decision('build-failed', 'the branch does not build with its own tests', log),
    'fails-on-both': decision('poc-failed', `${what} does not pass with the fix`, log),
    'flaky-on-head': decision('unstable-test', `with the fix ${what} passes only now and then`, log),
    'fails-on-head': decision('new-test-failed', `${what} passes on the base, and fails with the fix`, log),
    'passes-on-base': decision('passes-on-base', `${what} passes on the base too, so nothing shows the flaw`, log),
    'needs-the-fix': decision(
      'needs-the-fix',
      `on the base ${what} fails only because it uses a name that the fix adds`,
      log,
    ),
    unstable: decision('unstable-test', `on the base ${what} fails only now and then`, log),
    'none-ran': decision('no-test', 'no test in the files that the branch changes ran and passed', log),
    'does-not-run': undecided({ reason: 'poc-does-not-run', detail: `${what} cannot run in the sandbox`, log }),
    'needs-network': undecided({
      reason: 'needs-network',
      detail: `${what} needs a network, and the sandbox has none`,
      log,
    }),
  };
  return decisions[kind];
}
