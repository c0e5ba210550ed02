import type { Place } from '../../../lib/errors.js';
import type { Submission } from '../prediction.js';

export type Warn = (message: string) => void;

/** A prediction as its file states it, before its id is matched and its defaults are filled in. */
export interface PredictionEntry {
  id: string;
  system?: string;
  sample?: number;
  submission: Submission;
  place: Place;
}

export function patchSubmission(text: string): Submission {
  return { kind: 'patch', text: text.trim() === '' ? '' : text };
}
