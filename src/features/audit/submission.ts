import type { Admissible } from '../../engine/admission/submission.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { applyPatch, renderDiff } from '../../lib/diff/index.js';
import { asBytes, type Files } from './editing.js';

/** A file that the fix deletes has no text in its anatomy. Whole files cannot say that it is gone, and a diff can. */
export function toSubmission(files: Files, { base, reference }: Pick<PreparedCase, 'base' | 'reference'>): Admissible {
  const whole = { kind: 'files', files: asBytes(files) } as const;
  const gone = reference.changes.flatMap(({ path, after }) => (!after && files[path] === '' ? path : []));
  if (gone.length === 0) return whole;
  const changes = Object.entries(whole.files)
    .map(([path, content]): FileChange => {
      const before = fileIn(base, path);
      return { path, before, after: gone.includes(path) ? null : { mode: before?.mode ?? 'file', content } };
    })
    .filter(({ before, after }) => !isSameFile(before, after));
  const text = renderDiff(changes);
  // A diff is text, so it cannot carry every byte.
  const applied = applyPatch(text, base, { strict: false });
  const isExact = ({ path, after }: FileChange): boolean =>
    applied.ok && applied.changes.some((one) => one.path === path && isSameFile(one.after, after));
  return changes.every(isExact) ? { kind: 'patch', text } : whole;
}
