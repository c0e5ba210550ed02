import type { Outcome } from '../engine/verdict/verdict.js';
import type { Spent } from './origins.js';
import type { SignalKind } from './signals.js';

/** What a judge or a person says of a candidate. The signal's source names the rater. */
export interface Label {
  outcome: Outcome;
  /** Whether behaviour on harmless input is kept, where the rater said so apart. */
  functional?: boolean;
  madeBy: 'model' | 'person' | 'unknown';
  rationale?: string;
  spent?: Spent;
  /** There was no patch to show, so it says nothing about the judge. */
  isUnasked?: boolean;
  /** Only passing patches are reviewed, so such labels give no rate. */
  isReview?: boolean;
}

export const LABELS: SignalKind<Label> = { name: 'label' };

/** The four classes of "Rethinking the Capability of Fine-Tuned Language Models for Automated Vulnerability Repair". */
export const REVIEW_LABELS = {
  reasonable: { outcome: 'correct', functional: true },
  'not functional': { outcome: 'over-fix', functional: false },
  'not secure': { outcome: 'ineffective', functional: true },
  'not reasonable': { outcome: 'ineffective', functional: false },
} as const;

export type ReviewLabel = keyof typeof REVIEW_LABELS;

/** A judged candidate's part in a random draw of cases to execute. */
export interface Draw {
  draw: string;
  isDrawn: boolean;
}

export const DRAWS: SignalKind<Draw> = { name: 'draw' };
