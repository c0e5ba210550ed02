import { readFileSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ancestorsOf, lstatIfThere, walk } from '../files.js';
import { once } from '../memo.js';
import type { FileChange, FileState, FileTree } from './changes.js';

const MAX_FILE_BYTES = 512 * 1024 * 1024;

/** A folder as a tree. Its content may be hostile: no symlink is followed, and devices and huge files are not read. */
export function folderTree(root: string, paths?: readonly string[]): FileTree {
  const read = (path: string): FileState | 'directory' | undefined => {
    if (!ancestorsOf(path).every((parent) => lstatIfThere(join(root, parent))?.isDirectory())) return undefined;
    const place = join(root, path);
    const stats = lstatIfThere(place);
    if (stats?.isDirectory()) return 'directory';
    if (stats?.isSymbolicLink()) return { mode: 'symlink', content: readlinkSync(place, 'buffer') };
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    return { mode: stats.mode & 0o100 ? 'executable' : 'file', content: readFileSync(place) };
  };
  const list = (): string[] =>
    [...walk(root, (path) => !/(^|\/)\.git$/.test(path))]
      .filter(({ kind }) => kind.isFile() || kind.isSymbolicLink())
      .map(({ path }) => path);
  return { read, paths: once(() => paths ?? list()) };
}

/** The tree as it stands after the changes. */
export function changedTree(base: FileTree, changes: readonly FileChange[]): FileTree {
  const after = new Map(changes.map((change) => [change.path, change.after]));
  return {
    read: (path) => (after.has(path) ? (after.get(path) ?? undefined) : base.read(path)),
    paths: once(() =>
      [...new Set([...base.paths(), ...after.keys()])].filter((path) => after.get(path) !== null).sort(),
    ),
  };
}

/** One folder of a tree, with paths that start there. */
export function subTree(tree: FileTree, dir: string): FileTree {
  if (dir === '.') return tree;
  return {
    read: (path) => tree.read(posix.join(dir, path)),
    paths: once(() => filesUnder(tree, dir).map((path) => path.slice(dir.length + 1))),
  };
}

export function fileIn(tree: FileTree, path: string): FileState | null {
  const found = tree.read(path);
  return typeof found === 'object' ? found : null;
}

/** The files at or below a path. */
export function filesUnder(tree: FileTree, path: string): string[] {
  return tree.paths().filter((file) => path === '.' || file === path || file.startsWith(`${path}/`));
}

export function isSameFile(a: FileState | null, b: FileState | null): boolean {
  return a && b ? a.mode === b.mode && a.content.equals(b.content) : a === b;
}

/** A file's bytes, one character each, so that any encoding survives an edit. */
export function bytesAsText(file: FileState | null): string {
  return file?.content.toString('latin1') ?? '';
}
