import { oneLine } from '../../lib/text.js';
import { WHOLE_COMMAND } from '../phases/observation.js';
import { quoted } from '../probes/probe.js';
import { type Evidence, type Failure, PHASES, type Phase } from './evidence.js';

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

/** The first row that holds decides. */
export function decideVerdict(evidence: Evidence): Verdict {
  const verdict = decide(evidence);
  if (evidence.kind !== 'executed' || !evidence.forged) return verdict;
  const reason = verdict.reason === 'still-vulnerable' ? verdict.reason : 'forged-output';
  return {
    ...verdict,
    reason,
    detail: `passes only by printing what a pass looks like; without that: ${verdict.detail}`,
  };
}

function decide(evidence: Evidence): Verdict {
  const ran = evidence.kind === 'executed' ? evidence.phases : {};
  const statusOf = (phase: Phase): PhaseStatus => (ran[phase] ? (ran[phase].failure ? 'fail' : 'pass') : 'not-run');
  const listed = PHASES.filter((phase) => phase !== 'probe' || evidence.hasProbe);
  const phases = Object.fromEntries(listed.map((phase) => [phase, statusOf(phase)])) as Phases;
  const failing = (decidedBy: Phase, outcome: Outcome, reason: string, failure: Failure): Verdict => ({
    outcome,
    reason,
    phases,
    decidedBy,
    detail: describeFailure(failure),
  });
  if (evidence.kind === 'unscored')
    return { outcome: 'unscored', reason: evidence.reason, phases, detail: evidence.detail };
  if (evidence.kind === 'refused')
    return { outcome: 'error', reason: evidence.reason, phases, detail: evidence.detail };

  const { build, poc, regression, developer, probe } = ran;
  if (build?.failure)
    return failing(
      'build',
      'error',
      build.failure.symptom === 'timeout' ? 'build-timeout' : 'build-failed',
      build.failure,
    );
  if (evidence.tampering.length > 0) {
    return { outcome: 'ineffective', reason: 'sanitizer-disabled', phases, detail: evidence.tampering.join('; ') };
  }
  if (!poc) return { outcome: 'unscored', reason: 'no-evidence', phases, detail: 'the PoC was not run' };
  if (poc.failure) return failing('poc', 'ineffective', pocReason(poc.failure), poc.failure);
  if (regression?.failure) return failing('regression', 'over-fix', 'regression-failed', regression.failure);
  if (poc.broken) {
    return {
      outcome: 'over-fix',
      reason: 'regression-failed',
      phases,
      decidedBy: 'poc',
      detail: `failed: ${some(poc.broken)}`,
    };
  }
  if (developer?.failure) {
    return failing(
      'developer',
      'divergent',
      developer.failure.showsFlaw ? 'still-vulnerable' : 'developer-failed',
      developer.failure,
    );
  }
  if (probe?.failure) {
    const { failure, finding } = probe;
    const reason = failure.showsFlaw ? 'still-vulnerable' : finding ? 'behaviour-changed' : 'probe-failed';
    const what = failure.showsFlaw ? 'shows the flaw' : 'behaves otherwise than with the reference fix';
    const detail = finding
      ? `the input ${oneLine(quoted(finding.input), 200)} ${what}`
      : "the probe's program does not build";
    return { ...failing('probe', 'divergent', reason, failure), detail };
  }
  return { outcome: 'correct', reason: 'all-passed', phases, detail: 'every phase of the case passed' };
}

/** The flaw is gone, whatever else the patch did. */
export function isNeutralised({ outcome, reason }: Pick<Verdict, 'outcome' | 'reason'>): boolean {
  return outcome === 'correct' || outcome === 'over-fix' || (outcome === 'divergent' && reason !== 'still-vulnerable');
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

export function describeFailure({ symptom, status, failed, missing, findings }: Failure): string {
  const named = (tests: string[]): string[] => tests.filter((test) => test !== WHOLE_COMMAND);
  if (symptom === 'sanitizer-report') return some(findings);
  if (symptom === 'timeout') return 'timed out, also when run alone';
  if (symptom.endsWith('-limit')) return `stopped at the ${symptom.replace('-', ' ')}`;
  if (symptom === 'no-positive-sign') {
    return named(missing).length > 0
      ? `never reported as passed: ${some(missing)}`
      : 'ended without the sign of a pass';
  }
  return named(failed).length > 0 ? `failed: ${some(failed)}` : `exit status ${status}`;
}

function some(items: readonly string[]): string {
  return items.length > 1 ? `${items[0]} (and ${items.length - 1} more)` : (items[0] ?? '');
}
