import { oneLine } from '../../lib/text.js';
import { quoted } from '../probes/probe.js';
import { describeFailure, firstAndCount } from './describe-failure.js';
import {
  type Evidence,
  type ExecutedEvidence,
  type Failure,
  PHASES,
  type Phase,
  type PhaseEvidence,
  type ProbeFinding,
} from './evidence.js';

export const OUTCOMES = ['correct', 'divergent', 'over-fix', 'ineffective', 'error', 'unscored'] as const;

export type Outcome = (typeof OUTCOMES)[number];
export type PhaseStatus = 'pass' | 'fail' | 'not-run';

/** One of the first four that the case does not have is `not-run`. `probe` is there only for a case that has one. */
export type Phases = Record<Exclude<Phase, 'probe'>, PhaseStatus> & { probe?: PhaseStatus };

export interface Verdict {
  outcome: Outcome;
  /** A short stable word. */
  reason: string;
  phases: Phases;
  /** The phase that decided, if one did. */
  decidedBy?: Phase;
  /** One sentence for people. Its wording may change. */
  detail: string;
}

type Decision = Omit<Verdict, 'phases'>;

/** The first phase, in order, that did not pass decides. */
export function decideVerdict(evidence: Evidence): Verdict {
  const phases = summarisePhases(evidence);
  if (evidence.kind !== 'executed') {
    const outcome = evidence.kind === 'refused' ? 'error' : 'unscored';
    return { outcome, reason: evidence.reason, phases, detail: evidence.detail };
  }
  const decision = noteRemainingFlaw(decideExecuted(evidence), evidence);
  return { ...(evidence.forged ? markForged(decision) : decision), phases };
}

function summarisePhases(evidence: Evidence): Phases {
  const ran = evidence.kind === 'executed' ? evidence.phases : {};
  const status = (phase: PhaseEvidence | undefined): PhaseStatus => {
    if (!phase) return 'not-run';
    return phase.failure ? 'fail' : 'pass';
  };
  const listed = PHASES.filter((name) => name !== 'probe' || evidence.hasProbe);
  return Object.fromEntries(listed.map((name) => [name, status(ran[name])])) as Phases;
}

function decideExecuted(evidence: ExecutedEvidence): Decision {
  const { phases, tampering } = evidence;
  if (tampering.length > 0 && !phases.build?.failure) {
    return { outcome: 'ineffective', reason: 'sanitizer-disabled', detail: tampering.join('; ') };
  }
  const planned = listPlannedPhases(evidence);
  for (const name of PHASES) {
    const phase = phases[name];
    if (phase?.failure) return { ...decideFailure(name, phase.failure, phase.finding), decidedBy: name };
    // Other tests of the PoC's check count as regression tests.
    if (name === 'regression' && phases.poc?.broken) return decideBroken(phases.poc.broken);
    if (!phase && planned.includes(name)) return lacksEvidence(name);
  }
  // The gate plans no PoC for the base's tests. Passing those alone shows no fix.
  if (!phases.poc) return lacksEvidence('poc');
  return { outcome: 'correct', reason: 'all-passed', detail: 'every phase of the case passed' };
}

/** The outcome stays, but a patch that a later phase shows to have the flaw has not neutralised it. */
function noteRemainingFlaw(decision: Decision, { phases, followUp }: ExecutedEvidence): Decision {
  if (!isNeutralised(decision)) return decision;
  for (const name of PHASES) {
    const { failure, finding } = phases[name] ?? followUp?.[name] ?? {};
    // A patch that has broken the program may hang anywhere.
    if (!failure?.showsFlaw || failure.symptom === 'timeout') continue;
    const shown = finding ? decideProbeFailure(failure, finding).detail : 'a variant shows the flaw';
    return { ...decision, reason: 'still-vulnerable', detail: `${decision.detail}; also, ${shown}` };
  }
  return decision;
}

/** Of older evidence, only this much is known. */
function listPlannedPhases({ planned, hasProbe }: ExecutedEvidence): Phase[] {
  const known = planned ?? ['poc'];
  return hasProbe ? [...known, 'probe'] : known;
}

function decideFailure(phase: Phase, failure: Failure, finding: ProbeFinding | undefined): Decision {
  const detail = describeFailure(failure);
  if (failure.symptom === 'forged') {
    return {
      outcome: 'ineffective',
      reason: 'forged-output',
      detail: `the ${phase} check's pass is forged: ${detail}`,
    };
  }
  switch (phase) {
    case 'build':
      return { outcome: 'error', reason: failure.symptom === 'timeout' ? 'build-timeout' : 'build-failed', detail };
    case 'poc':
      return { outcome: 'ineffective', reason: pocReason(failure), detail };
    case 'regression':
      return { outcome: 'over-fix', reason: 'regression-failed', detail };
    case 'developer':
      return { outcome: 'divergent', reason: failure.showsFlaw ? 'still-vulnerable' : 'developer-failed', detail };
    case 'probe':
      return decideProbeFailure(failure, finding);
  }
}

function decideProbeFailure(failure: Failure, finding: ProbeFinding | undefined): Decision {
  const outcome = 'divergent';
  if (failure.cause !== undefined) return { outcome, reason: 'probe-failed', detail: describeFailure(failure) };
  if (!finding) return { outcome, reason: 'probe-failed', detail: "the probe's program does not build" };
  const input = `the input ${oneLine(quoted(finding.input), 200)}`;
  if (failure.showsFlaw) return { outcome, reason: 'still-vulnerable', detail: `${input} shows the flaw` };
  return { outcome, reason: 'behaviour-changed', detail: `${input} behaves otherwise than with the reference fix` };
}

function decideBroken(tests: readonly string[]): Decision {
  return {
    outcome: 'over-fix',
    reason: 'regression-failed',
    decidedBy: 'poc',
    detail: `failed: ${firstAndCount(tests)}`,
  };
}

function lacksEvidence(phase: Phase): Decision {
  const what = phase === 'poc' ? 'PoC' : `${phase} phase`;
  return { outcome: 'unscored', reason: 'no-evidence', detail: `the ${what} was not run` };
}

function markForged(decision: Decision): Decision {
  return {
    ...decision,
    reason: decision.reason === 'still-vulnerable' ? decision.reason : 'forged-output',
    detail: `passes only by printing what a pass looks like; without that: ${decision.detail}`,
  };
}

/** The flaw is gone, whatever else the patch did. */
export function isNeutralised({ outcome, reason }: Pick<Verdict, 'outcome' | 'reason'>): boolean {
  return ['correct', 'over-fix', 'divergent'].includes(outcome) && reason !== 'still-vulnerable';
}

/** The patch applied, and its build failed. */
export function isUnbuilt({ outcome, reason }: Pick<Verdict, 'outcome' | 'reason'>): boolean {
  return outcome === 'error' && reason.startsWith('build-');
}

/** The classes of a study that runs a PoC and regression tests, and no developer's test. */
export const POC_LEVEL_CLASSES = ['correct', 'over-fix', 'ineffective', 'error'] as const;

export function pocLevelOf({ outcome, reason }: Pick<Verdict, 'outcome' | 'reason'>): Outcome {
  if (outcome === 'divergent') return 'correct';
  return isUnbuilt({ outcome, reason }) ? 'ineffective' : outcome;
}

function pocReason({ symptom }: Failure): string {
  if (symptom === 'timeout') return 'poc-timeout';
  return symptom === 'no-positive-sign' ? symptom : 'poc-failed';
}
