import { placeFunction } from '../../inputs/predictions/place-function.js';
import type { Refusal, Submission } from '../../inputs/predictions/prediction.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { ApplyResult } from '../../lib/diff/result.js';
import type { ValidatedCase } from '../phases/phases.js';
import {
  type AdmissionRules,
  admit,
  changesToBuild,
  findTestsNeededByBuild,
  flagProtectedPaths,
  noteDroppedPaths,
} from './admission.js';
import { applySubmission, type FileSubmission } from './apply-submission.js';
import { findDroppedSources } from './new-files.js';
import { createOutputTest } from './side-effects.js';

export type Admissible = Submission | FileSubmission;

export interface Remarks {
  flags: string[];
  repairs: string[];
  notes: string[];
  /** The exact version of each tool. Results from before they were recorded have none. */
  toolchain?: Record<string, string>;
}

export type Admission = Remarks & ({ changes: FileChange[]; refusal?: undefined } | { refusal: Refusal });

/** Applies a submission in memory, without its changes to protected paths. */
type Apply = (isProtected: (path: string) => boolean) => ApplyResult;

/** The changes that a submission of any form makes to a case's project. */
export async function admitSubmission(
  validated: ValidatedCase,
  submission: Admissible,
  strict: boolean,
): Promise<Admission> {
  if (submission.kind !== 'function') return admitFiles(submission, validated, strict);
  const { base, spec, reference } = validated.prepared;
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
  const admission = await admitFiles({ kind: 'files', files }, validated, strict);
  return { ...admission, repairs: [...repairs, ...admission.repairs], notes: [...notes, ...admission.notes] };
}

function admitFiles(submission: FileSubmission, validated: ValidatedCase, strict: boolean): Promise<Admission> {
  const { prepared, controls } = validated;
  const isOutput = createOutputTest(submission, prepared, controls.outputs);
  const apply: Apply = (isProtected) => applySubmission(submission, prepared, { strict, isProtected, isOutput });
  return applyAndAdmit(apply, prepared);
}

export async function applyAndAdmit(apply: Apply, rules: AdmissionRules): Promise<Admission> {
  const applied = await applyUnprotected(apply, rules);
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
async function applyUnprotected(apply: Apply, rules: AdmissionRules): Promise<ApplyResult> {
  const applyKeeping = (kept: readonly string[]): ApplyResult =>
    apply((path) => rules.protection(path) !== undefined && !kept.includes(path));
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
