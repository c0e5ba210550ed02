import { ancestorsOf } from '../files.js';
import type { FileChange, FileState, FileTree } from './changes.js';
import { fileIn, isSameFile } from './folder-tree.js';
import { MAX_NAME_BYTES, type Spend } from './limits.js';
import { fitsFileSystem, tooLong } from './paths.js';
import { excerpt, PatchRefused } from './result.js';

/** The files written so far, laid over the base. `null` marks a deletion. */
export type Draft = Map<string, FileState | null>;

/** Reads each path once, and never asks the tree about a name that no file system could hold. */
export function guardTree(tree: FileTree, spend: Spend): FileTree {
  const seen = new Map<string, ReturnType<FileTree['read']>>();
  return {
    paths: () => tree.paths(),
    read(path) {
      spend(1 + path.length / 8);
      if (!seen.has(path)) {
        spend(path.length > MAX_NAME_BYTES ? path.length : 50);
        seen.set(path, fitsFileSystem(path) ? tree.read(path) : undefined);
      }
      return seen.get(path);
    },
  };
}

export function currentFile(tree: FileTree, draft: Draft, path: string): FileState | null {
  const written = draft.get(path);
  return written === undefined ? fileIn(tree, path) : written;
}

/** The draft's net effect. Conflicts are judged on the finished tree, as git lists files by name and not by need. */
export function netChanges(tree: FileTree, draft: Draft): FileChange[] {
  const changes = [...draft.keys()]
    .sort()
    .map((path) => ({ path, before: fileIn(tree, path), after: draft.get(path) ?? null }))
    .filter(({ before, after }) => !isSameFile(before, after));

  let emptied: Set<string> | undefined;
  for (const { path, before } of changes) {
    if (before) continue;
    if (!fitsFileSystem(path)) throw tooLong(path);
    const blocker = ancestorsOf(path).find((ancestor) => currentFile(tree, draft, ancestor));
    if (blocker !== undefined) {
      throw new PatchRefused(
        'does-not-apply',
        `${excerpt(path)} cannot be created, because ${excerpt(blocker)} is a file`,
      );
    }
    if (tree.read(path) !== 'directory') continue;
    emptied ??= emptiedFolders(tree, draft);
    if (!emptied.has(path)) throw new PatchRefused('does-not-apply', `${excerpt(path)} is a directory`);
  }
  return changes;
}

function emptiedFolders(tree: FileTree, draft: Draft): Set<string> {
  const paths = tree.paths();
  const emptied = new Set(paths.filter((path) => draft.get(path) === null).flatMap(ancestorsOf));
  for (const path of paths) {
    if (draft.get(path) !== null) for (const ancestor of ancestorsOf(path)) emptied.delete(ancestor);
  }
  return emptied;
}
