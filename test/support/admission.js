// Admits a patch to a project that exists only in memory.
import { findTestEntry } from '../../dist/engine/admission/manifests.js';
import { protectByRole } from '../../dist/engine/admission/roles.js';
import { applyAndAdmit } from '../../dist/engine/admission/submission.js';
import { applyPatch } from '../../dist/lib/diff/apply-patch.js';
import { diffOf } from './cases.js';

export const file = (text) => (text === null ? null : { mode: 'file', content: Buffer.from(text) });

export function treeOf(files) {
  const paths = Object.keys(files).sort();
  const isFolder = (path) => paths.some((other) => other.startsWith(`${path}/`));
  const read = (path) => {
    if (path in files) return file(files[path]);
    return isFolder(path) ? 'directory' : undefined;
  };
  return { read, paths: () => paths };
}

/** The files that are tested after the patch, as text by their paths, and the flags. */
export async function admitted(project, after, { language, patterns = [], fixed } = {}) {
  const base = treeOf(project);
  const protection = await protectByRole(base, { checkPaths: [], patterns, language }, [], fixed);
  const rules = { base, entry: findTestEntry([], base), protection };
  const apply = (drops) => applyPatch(diffOf(project, after), base, { strict: true, drops });
  const { changes = [], flags } = await applyAndAdmit(apply, rules);
  return { files: Object.fromEntries(changes.map(({ path, after }) => [path, after && String(after.content)])), flags };
}
