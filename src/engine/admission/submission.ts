import { placeFunction } from '../../inputs/predictions/place-function.js';
import type { Refusal, Submission } from '../../inputs/predictions/prediction.js';
import { applyFiles } from '../../lib/diff/apply-files.js';
import { applyPatch } from '../../lib/diff/apply-patch.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { ApplyResult } from '../../lib/diff/result.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import {
  type AdmissionRules,
  admit,
  changesToBuild,
  findTestsNeededByBuild,
  flagProtectedPaths,
  noteDroppedPaths,
} from './admission.js';
import { findDroppedSources } from './new-files.js';

/** Files that we write ourselves come as bytes, so that any encoding survives. */
export type Admissible = Submission | { kind: 'files'; files: Record<string, Buffer> };

export interface Remarks {
  flags: string[];
  repairs: string[];
  notes: string[];
}

export type Admission = Remarks & ({ changes: FileChange[]; refusal?: undefined } | { refusal: Refusal });

type FileSubmission = Exclude<Admissible, { kind: 'function' }>;

/** The changes that a submission of any form makes to a case's project. */
export async function admitSubmission(
  prepared: PreparedCase,
  submission: Admissible,
  strict: boolean,
): Promise<Admission> {
  if (submission.kind !== 'function') return admitFiles(submission, prepared, strict);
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
  const admission = await admitFiles({ kind: 'files', files }, prepared, strict);
  return { ...admission, repairs: [...repairs, ...admission.repairs], notes: [...notes, ...admission.notes] };
}

/** Applies a diff or whole files in memory, and admits the changes. */
export async function admitFiles(
  submission: FileSubmission,
  rules: AdmissionRules,
  strict: boolean,
): Promise<Admission> {
  const applied = await applyUnprotected(submission, rules, strict);
  const { dropped, repairs } = applied;
  if (!applied.ok) {
    return {
      flags: flagProtectedPaths(dropped, rules.protection),
      repairs,
      notes: [...applied.notes, ...noteDroppedPaths(dropped)],
      refusal: { reason: applied.reason, detail: applied.detail },
    };
  }
  const admitted = await admit(applied.changes, rules, dropped);
  const remarks = { flags: admitted.flags, repairs, notes: [...applied.notes, ...admitted.notes] };
  if (admitted.code.length > 0) return { ...remarks, changes: changesToBuild(admitted) };
  const detail = 'the patch changes nothing but tests and how they are run';
  return { ...remarks, refusal: { reason: 'no-patch', detail } };
}

/** Changes to protected files are not read, so one that does not apply is harmless. */
async function applyUnprotected(
  submission: FileSubmission,
  rules: AdmissionRules,
  strict: boolean,
): Promise<ApplyResult> {
  const applyKeeping = (kept: readonly string[]): ApplyResult => {
    const drops = (path: string): boolean => rules.protection(path) !== undefined && !kept.includes(path);
    return submission.kind === 'patch'
      ? applyPatch(submission.text, rules.base, { strict, drops })
      : applyFiles(submission.files, rules.base, { strict, drops });
  };
  const applied = applyKeeping([]);
  if (!applied.ok) return applied;
  const needed = [
    ...findTestsNeededByBuild(applied.changes, applied.dropped, rules),
    ...(await findDroppedSources(applied.dropped, applyKeeping, rules)),
  ];
  if (needed.length === 0) return applied;
  const withNeeded = applyKeeping(needed);
  return withNeeded.ok ? withNeeded : applied;
}
