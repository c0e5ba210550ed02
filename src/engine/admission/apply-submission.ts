import type { Submission } from '../../inputs/predictions/prediction.js';
import { languageOfPath } from '../../languages/index.js';
import { applyFiles } from '../../lib/diff/apply-files.js';
import { applyPatch } from '../../lib/diff/apply-patch.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { isSameFile } from '../../lib/diff/folder-tree.js';
import { type ApplyOptions, type ApplyResult, type Repair, refuseRepairs } from '../../lib/diff/result.js';
import { distinct, without } from '../../lib/groups.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import { notePaths } from './admission.js';
import { pathsTouchedBySetup, rebaseOnSetup, treeBeforeSetup } from './before-setup.js';
import { findExcuse, findNewPrograms } from './side-effects.js';

/** Files that we write ourselves come as bytes, so that any encoding survives. */
export type FileSubmission =
  Exclude<Submission, { kind: 'function' }> | { kind: 'files'; files: Record<string, Buffer> };

export interface ApplyRules {
  strict: boolean;
  isProtected(path: string): boolean;
  isOutput(path: string): boolean;
}

/** Applies a submission in memory, as its author meant it. The result's `dropped` are the protected paths. */
export function applySubmission(submission: FileSubmission, prepared: PreparedCase, rules: ApplyRules): ApplyResult {
  const { strict, isProtected, isOutput } = rules;
  const applyWithout = (programs: readonly string[]): ApplyResult => {
    const drops = (path: string): boolean => isProtected(path) || isOutput(path) || programs.includes(path);
    const options = { strict: false, drops };
    if (submission.kind === 'patch') return applyDiff(submission.text, prepared, options);
    return applyFiles(submission.files, prepared.base, options);
  };
  const first = applyWithout([]);
  const programs = first.ok ? findNewPrograms(first.changes, prepared) : [];
  const applied = programs.length > 0 ? applyWithout(programs) : first;
  const dropped = applied.dropped.filter(isProtected);
  const outputs = without(applied.dropped, dropped);
  const result = noteRepair({ ...applied, dropped }, 'dropped-build-output', 'Left out as build outputs:', outputs);
  return strict ? refuseRepairs(result) : result;
}

function applyDiff(text: string, prepared: PreparedCase, options: ApplyOptions): ApplyResult {
  const whole = applyBeforeOrAfterSetup(text, prepared, options);
  if (whole.ok) return whole;
  const part = applyBeforeOrAfterSetup(text, prepared, { ...options, excuse: (edit) => findExcuse(edit, prepared) });
  // Otherwise the fix itself was in a file that we lack.
  return part.ok && part.changes.some(({ path }) => mayHoldFix(path, prepared)) ? part : whole;
}

function mayHoldFix(path: string, { reference }: PreparedCase): boolean {
  return languageOfPath(path) !== undefined || reference.changes.some((change) => change.path === path);
}

function applyBeforeOrAfterSetup(text: string, prepared: PreparedCase, options: ApplyOptions): ApplyResult {
  const touched = pathsTouchedBySetup(prepared);
  const isTouched = ({ path }: FileChange): boolean => touched.has(path);
  const after = applyPatch(text, prepared.base, options);
  // A diff that applies may still repeat an insertion of `setup`.
  const isSettled = touched.size === 0 || (after.ok && !after.changes.some(isTouched));
  if (isSettled) return after;

  const before = applyPatch(text, treeBeforeSetup(prepared), options);
  if (!before.ok) return after;
  const changes = rebaseOnSetup(before.changes, prepared);
  if (after.ok && areSameChanges(after.changes, changes)) return after;
  if (changes.length === 0)
    return { ...before, ok: false, reason: 'no-patch', detail: 'the patch only repeats `setup`' };
  const paths = before.changes.filter(isTouched).map(({ path }) => path);
  return noteRepair({ ...before, changes }, 'dropped-setup-edit', 'What `setup` does was left out of', paths);
}

function areSameChanges(some: readonly FileChange[], others: readonly FileChange[]): boolean {
  const isSame = ({ path, after }: FileChange, index: number): boolean =>
    others[index]?.path === path && isSameFile(after, others[index].after);
  return some.length === others.length && some.every(isSame);
}

function noteRepair(result: ApplyResult, repair: Repair, opening: string, paths: readonly string[]): ApplyResult {
  if (paths.length === 0) return result;
  const repairs = distinct([...result.repairs, repair]).sort();
  return { ...result, repairs, notes: [...result.notes, ...notePaths(opening, paths)] };
}
