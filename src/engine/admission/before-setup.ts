// A diff against the project's repository also holds what `setup` did in its author's copy.
import type { FileChange, FileState, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, changedTree, fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { mergeTexts } from '../../lib/diff/merge.js';
import type { PreparedCase } from '../prepare/prepared-case.js';

/** The prepared project, with the files that `setup` made, changed or removed as they were before it. */
export function treeBeforeSetup({ base, project }: PreparedCase): FileTree {
  const { made, edited } = project.setup;
  const undone = [...made, ...edited].map((path) => ({ path, before: null, after: fileIn(project.source, path) }));
  return changedTree(base, undone);
}

export function pathsTouchedBySetup({ project }: PreparedCase): Set<string> {
  return new Set([...project.setup.made, ...project.setup.edited]);
}

/** Turns changes to the tree before `setup` into changes to the prepared project. */
export function rebaseOnSetup(changes: readonly FileChange[], prepared: PreparedCase): FileChange[] {
  const touched = pathsTouchedBySetup(prepared);
  const rebased = changes.map((change) => (touched.has(change.path) ? rebase(change, prepared) : change));
  return rebased.filter(({ before, after }) => !isSameFile(before, after));
}

function rebase({ path, before: original, after: patched }: FileChange, { base, reference }: PreparedCase): FileChange {
  const ours = fileIn(base, path);
  const isOutput = original === null && !reference.changes.some((change) => change.path === path);
  return { path, before: ours, after: isOutput ? ours : merge(original, ours, patched) };
}

function merge(original: FileState | null, ours: FileState | null, patched: FileState | null): FileState | null {
  if (!original || !ours || !patched) return patched;
  const text = mergeTexts(bytesAsText(original), bytesAsText(ours), bytesAsText(patched));
  const mode = patched.mode === original.mode ? ours.mode : patched.mode;
  return { mode, content: Buffer.from(text, 'latin1') };
}
