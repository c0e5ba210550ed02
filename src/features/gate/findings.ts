import { challengeWarnings } from '../../engine/challenge/warnings.js';
import type { Controls } from '../../engine/controls/controls.js';
import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import type { PhaseStatus } from '../../engine/verdict/verdict.js';
import { countWhere } from '../../lib/groups.js';
import { counted, truncateList } from '../../lib/text.js';
import type { GatePlan } from './base-case.js';
import type { GateEvidence } from './evidence.js';
import { breaksTests } from './regression.js';
import type { Decision, GateResult } from './result.js';

/** The fields of the result that say what the evidence holds. */
export type GateFindings = Omit<GateResult, keyof Decision | 'base' | 'head' | 'folder' | 'runner'>;

const MOST_NAMED = 20;

export function noFindings(): GateFindings {
  const phases = { build: 'not-run', poc: 'not-run', regression: 'not-run' } as const;
  return { phases, evidence: [], failed: [], accepted: [], required: 0, hunks: [], flags: [], notes: [] };
}

export function listFindings(evidence: GateEvidence, { reason }: Decision, plan: GatePlan): GateFindings {
  const { branch, controls, regression, reproduction, fix, fixChallenge, extras } = evidence;
  const ofControls = controls && describeControls(controls, plan);
  const remarks = [branch, ofControls, reproduction].filter((part) => part !== undefined);
  return {
    phases: summarisePhases(evidence),
    evidence: fix?.kind === 'shown' ? nameFixTests(fix.tests, evidence) : [],
    failed: listFailedTests(evidence, reason),
    accepted: regression?.accepted ?? [],
    required: controls?.checks.regression?.expected.required.length ?? 0,
    hunks: extras?.hunks ?? [],
    ...(extras?.probe && { probe: extras.probe }),
    flags: remarks.flatMap(({ flags }) => flags),
    notes: [...remarks.flatMap(({ notes }) => notes), ...(fixChallenge?.notes ?? []), ...(extras?.notes ?? [])],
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
function describeControls({ checks }: Controls, { testPlan, trees }: GatePlan): { flags: string[]; notes: string[] } {
  const notes: string[] = [];
  const skipped = testPlan.skipped?.(trees.base) ?? [];
  if (skipped.length > 0) {
    notes.push(`Not run, since no test was recognised in them: ${truncateList(skipped, MOST_NAMED).join(', ')}.`);
  }
  if (!checks.regression) {
    notes.push('The base has no tests, so a branch that breaks everything else would pass.');
    return { flags: ['poc-only'], notes };
  }
  const unusable = countWhere(checks.regression.leftOut, ({ why }) => why !== 'skipped');
  if (unusable > 0) {
    notes.push(`Not required, since they do not always pass on the base in the sandbox: ${counted(unusable, 'test')}.`);
  }
  notes.push(...challengeWarnings("The base's tests", checks.regression));
  if (testPlan.report === 'exit') notes.push("This project's tests are judged by their exit status alone.");
  return { flags: [], notes };
}
