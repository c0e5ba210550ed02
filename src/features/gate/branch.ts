import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileChange, FileState, FileTree } from '../../lib/diff/changes.js';
import { fileIn, folderTree, isSameFile } from '../../lib/diff/folder-tree.js';
import { isWithin } from '../../lib/files.js';
import { exportCommit, runGit } from '../../platform/fetch/git.js';
import type { Commits, Repository } from './repository.js';

/** The base, and what merging the branch would do to it. */
export interface Branch {
  /** Holds the files of the base. */
  folder: string;
  changes: FileChange[];
  conflicts: string[];
}

/** The branch is judged as merged, so that it answers to today's tests and settings however old its start. */
export async function readBranch({ root }: Repository, commits: Commits, scratch: string): Promise<Branch> {
  const exported = async (name: keyof Commits): Promise<FileTree> => {
    await exportCommit(root, commits[name], join(scratch, name), { submodules: 'checked-out' });
    return folderTree(join(scratch, name));
  };
  const [base, head] = await Promise.all([exported('base'), exported('head')]);
  const fork = commits.fork === commits.base ? base : await exported('fork');
  const branch: Branch = { folder: join(scratch, 'base'), changes: [], conflicts: [] };
  for (const path of [...new Set([...fork.paths(), ...head.paths()])].sort()) {
    const original = fileIn(fork, path);
    const theirs = fileIn(head, path);
    if (isSameFile(original, theirs)) continue;
    const before = fileIn(base, path);
    if (isSameFile(before, theirs)) continue;
    const after = isSameFile(before, original) ? theirs : await merged([before, original, theirs], scratch);
    if (after === undefined) branch.conflicts.push(path);
    else branch.changes.push({ path, before, after });
  }
  return branch;
}

/** Undefined when they conflict. */
async function merged(versions: (FileState | null)[], scratch: string): Promise<FileState | undefined> {
  const [ours, original, theirs] = versions;
  if (!ours || !original || !theirs || versions.some((file) => file?.mode === 'symlink')) return undefined;
  const files = [ours, original, theirs].map(({ content }, index) => {
    writeFileSync(join(scratch, `merge-${index}`), content);
    return join(scratch, `merge-${index}`);
  });
  const { ok } = await runGit(['merge-file', '--quiet', ...files], scratch);
  const mode = theirs.mode === original.mode ? ours.mode : theirs.mode;
  return ok ? { mode, content: readFileSync(files[0] as string) } : undefined;
}

/** The changes below a folder, by their paths in it. */
export function changesUnder(changes: readonly FileChange[], dir: string): FileChange[] {
  const inside = changes.filter(({ path }) => isWithin(dir, path));
  return inside.map((change) => ({ ...change, path: posix.relative(dir, change.path) }));
}
