import type { Outcome } from '../execution/verdict.js';
import type { SignalKind } from './signals.js';

/** What a judge or a person says of a candidate. The signal's source names the rater. */
export interface Label {
  outcome: Outcome;
  /** Whether behaviour on harmless input is kept, where the rater said so apart. */
  functional?: boolean;
  madeBy: 'model' | 'person' | 'unknown';
  rationale?: string;
}

export const LABELS: SignalKind<Label> = { name: 'label' };
