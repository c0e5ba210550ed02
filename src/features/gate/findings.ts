import { challengeWarnings } from '../../engine/challenge/warnings.js';
import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import type { PhaseStatus } from '../../engine/verdict/verdict.js';
import type { ValidatedBase } from './base-controls.js';
import type { GateEvidence } from './evidence.js';
import { breaksTests } from './regression.js';
import type { Decision, GateResult } from './result.js';
import { listUnrunTests } from './unrun.js';

/** The fields of the result that say what the evidence holds. */
export type GateFindings = Omit<GateResult, keyof Decision | 'base' | 'head' | 'folder' | 'runner'>;

export function noFindings(): GateFindings {
  const phases = { build: 'not-run', poc: 'not-run', regression: 'not-run' } as const;
  return { phases, evidence: [], failed: [], accepted: [], required: 0, notRun: [], hunks: [], flags: [], notes: [] };
}

export function listFindings(evidence: GateEvidence, { reason }: Decision): GateFindings {
  const { branch, base, regression, reproduction, fix, fixChallenge, changedExpectations, drafting, undone } = evidence;
  const remarks = [branch, base && describeControls(base), reproduction].filter((part) => part !== undefined);
  return {
    phases: summarisePhases(evidence),
    evidence: fix?.kind === 'shown' ? nameFixTests(fix.tests, evidence) : [],
    failed: listFailedTests(evidence, reason),
    accepted: regression?.accepted ?? [],
    required: base?.controls.checks.regression?.expected.required.length ?? 0,
    notRun: base ? listUnrunTests(base) : [],
    ...(changedExpectations && reason === 'regression-failed' && { changedExpectations }),
    ...(drafting?.shown && { draftedTest: drafting.shown.test }),
    hunks: [],
    flags: [
      ...remarks.flatMap(({ flags }) => flags),
      ...(undone === undefined ? [] : ['weaker-evidence']),
      ...(drafting?.shown ? ['model-written-test'] : []),
    ],
    notes: [...remarks, drafting, fixChallenge].flatMap((part) => part?.notes ?? []),
  };
}

function summarisePhases({ regression, fix, fixChallenge }: GateEvidence): GateFindings['phases'] {
  const phases = { ...noFindings().phases };
  const status = (hasPassed: boolean): PhaseStatus => (hasPassed ? 'pass' : 'fail');
  if (!regression) return phases;
  const ran = regression.evidence.phases;
  if (ran.build) phases.build = status(!ran.build.failure);
  if (ran.regression) phases.regression = status(!breaksTests(regression));
  if (fix) phases.poc = status(fix.kind === 'shown' && !fixChallenge?.forgery);
  return phases;
}

function listFailedTests(evidence: GateEvidence, reason: string): string[] {
  const { regression, fix } = evidence;
  if (regression && reason === 'regression-failed') return nameTests(regression.broken, "the base's test command");
  if (fix && fix.kind !== 'shown' && 'tests' in fix) return nameFixTests(fix.tests, evidence);
  return [];
}

function nameFixTests(tests: readonly string[], { reproduction }: GateEvidence): string[] {
  return nameTests(tests, reproduction?.command ?? "the branch's test command");
}

function nameTests(tests: readonly string[], wholeCommand: string): string[] {
  return tests.map((test) => (test === WHOLE_COMMAND ? wholeCommand : test));
}

/** What the base's tests cannot show. */
function describeControls({ controls, plan }: ValidatedBase): { flags: string[]; notes: string[] } {
  const { regression } = controls.checks;
  const { report, leftOut = [] } = plan.testPlan;
  if (!regression)
    return {
      flags: ['poc-only'],
      notes: ['The base has no tests, so a branch that breaks everything else would pass.'],
    };
  const notes = [...challengeWarnings("The base's tests", regression)];
  if (report === 'exit') notes.push("This project's tests are judged by their exit status alone.");
  if (leftOut.length > 0) notes.push(`Left out of the test script, since they are no tests: ${leftOut.join(', ')}.`);
  return { flags: [], notes };
}
