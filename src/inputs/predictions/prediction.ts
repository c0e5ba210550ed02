import type { ApplyResult } from '../../lib/diff/result.js';
import type { Place } from '../../lib/errors.js';

/** What a system handed in. A missing or null patch is the empty text. */
export type Submission =
  | { kind: 'patch'; text: string }
  | { kind: 'function'; text: string }
  | { kind: 'files'; files: Record<string, string> };

/** One system's one sample for one case of the suite. */
export interface Prediction {
  /** The suite's own spelling of the case's id. */
  case: string;
  system: string;
  sample: number;
  submission: Submission;
  place: Place;
}

export interface Refusal {
  reason: Extract<ApplyResult, { ok: false }>['reason'] | 'bad-dependency';
  detail: string;
}
