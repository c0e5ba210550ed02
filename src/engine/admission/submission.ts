import { placeFunction } from '../../inputs/predictions/place-function.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import { type Admission, admit } from './admission.js';

/** Files that we write ourselves come as bytes, so that any encoding survives. */
export type Admissible = Submission | { kind: 'files'; files: Record<string, Buffer> };

/** The changes that a submission of any form makes to a case's project. */
export async function admitTo(prepared: PreparedCase, submission: Admissible, strict: boolean): Promise<Admission> {
  if (submission.kind !== 'function') return admit(submission, prepared, strict);
  const { base, spec, reference } = prepared;
  const placed = await placeFunction(submission.text, {
    base,
    language: spec.language,
    reference: reference.changes,
    place: spec.function,
  });
  if (placed.refusal) return { flags: [], repairs: [], notes: [], refusal: placed.refusal };
  const { files, repairs, notes } = placed;
  if (strict && repairs.length > 0) {
    const detail = `strict mode allows no repair, and the function needs: ${repairs.join(', ')}`;
    return { flags: [], repairs, notes, refusal: { reason: 'does-not-apply', detail } };
  }
  const admission = admit({ kind: 'files', files }, prepared, strict);
  return { ...admission, repairs: [...repairs, ...admission.repairs], notes: [...notes, ...admission.notes] };
}
