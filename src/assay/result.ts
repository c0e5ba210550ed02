import type { Phase } from '../execution/evidence.js';
import { type Outcome, type PhaseStatus, verdictOf } from '../execution/verdict.js';
import type { CandidateRecord } from '../store/candidate-records.js';

/** The verdict on one candidate. */
export interface Result {
  case: string;
  system: string;
  sample: number;
  outcome: Outcome;
  /** A short stable word. */
  reason: string;
  /** A phase that the case does not have is `not-run`. */
  phases: Record<Phase, PhaseStatus>;
  flags: string[];
  repairs: string[];
  /** One sentence for people. Its wording may change. */
  detail: string;
}

export function resultOf(record: Pick<CandidateRecord, 'case' | 'system' | 'sample' | 'evidence' | 'remarks'>): Result {
  const { outcome, reason, phases, detail } = verdictOf(record.evidence);
  const { flags, repairs } = record.remarks;
  return {
    case: record.case,
    system: record.system,
    sample: record.sample,
    outcome,
    reason,
    phases,
    flags: [...flags],
    repairs: [...repairs],
    detail,
  };
}
