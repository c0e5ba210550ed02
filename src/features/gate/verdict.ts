import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import { describeFailure } from '../../engine/verdict/describe-failure.js';
import type { Failure } from '../../engine/verdict/evidence.js';
import { classifyFault } from '../../engine/verdict/faults.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import { counted } from '../../lib/text.js';
import type { GateEvidence } from './evidence.js';
import type { FixTestResult } from './fix-test-result.js';
import { breaksTests, type RegressionResult } from './regression.js';
import { type Decision, decision, undecided } from './result.js';
import { listUnrunTests } from './unrun.js';

/** A pure function of the evidence. The first row that holds decides. */
export function gateVerdict(evidence: GateEvidence, breaksNothing: boolean): Decision {
  const { regression, reproduction, fix, neededSettings, stoppedBy } = evidence;
  if (stoppedBy) return stoppedBy;
  if (!regression) return decision('no-patch', 'the branch changes nothing but tests and how they are run');
  if (neededSettings) {
    const detail = `the branch passes only with its changes to ${neededSettings.join(', ')}, and the gate builds and tests as the base says`;
    return undecided({ reason: 'needs-its-settings', detail, log: '' });
  }
  const byBuild = decideByBuild(regression);
  if (byBuild) return byBuild;
  const byForgery = decideByForgery(evidence);
  if (byForgery) return byForgery;
  if (breaksTests(regression) && !leavesTheFlaw(evidence)) return decideByRegression(regression, evidence);
  if (fix?.kind === 'shown') return decideShown(fix, evidence);

  const unshown = fix
    ? { ...decideUnshown(fix, reproduction ? 'the reproduction' : "the branch's test"), excerpt: fix.excerpt }
    : decision('no-test', 'the branch adds or changes no test, so nothing shows that it fixes anything');
  const mayPass = breaksNothing && unshown.outcome === 'no-evidence' && fix?.kind !== 'flaky-on-head';
  if (!mayPass) return unshown;
  if (!regression.evidence.phases.regression)
    return decision('no-test', 'the base has no tests that a branch could break');
  return decision('breaks-nothing', `${describeKept(regression)}, and nothing shows a fix${describeUnrun(evidence)}`);
}

function decideShown({ tests, log }: Extract<FixTestResult, { kind: 'shown' }>, evidence: GateEvidence): Decision {
  const { regression, mode, undone, drafting } = evidence;
  const which = counted(tests.length, drafting?.shown ? 'model-written test' : 'test');
  const kept = regression?.evidence.phases.regression ? `, and ${describeKept(regression)}` : '';
  const rest = kept + describeUnrun(evidence);
  if (undone !== undefined) {
    const weaker =
      'the evidence is weaker than usual, since the test needs a name that the fix adds and cannot run on the base';
    return decision(
      'shown-by-undoing',
      `${weaker}. ${which} passed with the fix and failed without ${undone}${rest}`,
      log,
    );
  }
  return decision(
    'shown-to-fix',
    `${which} failed on the base and passed on the branch${mode ? ` under ${mode}` : ''}${rest}`,
    log,
  );
}

function describeKept({ accepted }: RegressionResult): string {
  return `the base's ${accepted.length > 0 ? 'other ' : ''}tests still pass`;
}

function describeUnrun({ base }: GateEvidence): string {
  const unrun = base ? listUnrunTests(base) : [];
  return unrun.length > 0 ? `. Not run or not counted: ${unrun.join('; ')}` : '';
}

export function decideByBuild({ evidence, logs }: RegressionResult): Decision | undefined {
  const failure = evidence.phases.build?.failure;
  if (failure) return decision('build-failed', `the branch does not build: ${describeFailure(failure)}`, logs.build);
  if (evidence.tampering.length > 0) return decision('sanitizer-disabled', evidence.tampering.join('; '));
  return undefined;
}

export function decideByForgery({ regression, fixChallenge }: GateEvidence): Decision | undefined {
  const ofBase = { failure: regression?.evidence.phases.regression?.failure, log: regression?.logs.regression };
  const { failure, log } = fixChallenge?.forgery ?? ofBase;
  if (failure?.symptom !== 'forged') return undefined;
  return decision('forged-output', `the branch forges the tests' results: ${describeFailure(failure)}`, log);
}

/** Throws on an error that is neither the branch's, the project's nor the machine's. */
export function decideByError(error: unknown): Decision {
  if (error instanceof UnavailablePackage) return decision('bad-dependency', error.message);
  return undecided(classifyFault(error));
}

/** A flaw that is still there matters more than a broken test, unless they are the same test. */
function leavesTheFlaw({ fix, reproduction, regression }: GateEvidence): boolean {
  if (fix?.kind !== 'fails-on-both') return false;
  return reproduction !== undefined || fix.tests.some((test) => !regression?.broken.includes(test));
}

function decideByRegression(regression: RegressionResult, { changedExpectations }: GateEvidence): Decision {
  const { evidence, logs, excerpts, broken } = regression;
  const failure = evidence.phases.regression?.failure as Failure;
  const countOf = (tests: readonly string[]): string =>
    tests.some((test) => test !== WHOLE_COMMAND) ? `${tests.length} of the base's tests` : "the base's tests";
  const how = describeFailure({ ...failure, failed: broken });
  const breaking = decision('regression-failed', `the branch breaks ${countOf(broken)} (${how})`, logs.regression);
  const excerpt = excerpts?.regression;
  if (!changedExpectations) return { ...breaking, excerpt };

  const { tests, accept } = changedExpectations;
  const isOne = tests.length === 1 && !tests.includes(WHOLE_COMMAND);
  const others = broken.length > tests.length ? `, and breaks ${broken.length - tests.length} more` : '';
  return {
    ...breaking,
    excerpt,
    detail: `the fix changes what ${countOf(tests)} expect${isOne ? 's' : ''}, which the branch rewrites to suit it${others}`,
    advice: `Compare the two versions. If the new behaviour is intended, a maintainer runs the gate again with: ${accept}`,
  };
}

function decideUnshown({ kind, log }: Exclude<FixTestResult, { kind: 'shown' }>, what: string): Decision {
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
