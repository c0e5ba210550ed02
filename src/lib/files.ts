import { spawnSync } from 'node:child_process';
import { chmodSync, type Dirent, lstatSync, readdirSync, rmSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { errorCode } from './errors.js';

export interface FolderEntry {
  /** Relative to the root of the walk. */
  path: string;
  kind: Dirent;
}

const GONE_OR_SHUT = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG', 'ELOOP']);

/** Everything below a folder, parents first, in a fixed order. Never follows a symlink. */
export function* walk(
  root: string,
  enters: (path: string) => boolean = () => true,
  below = '',
): Generator<FolderEntry> {
  const entries = unlessGone(() => readdirSync(join(root, below), { withFileTypes: true })) ?? [];
  for (const kind of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = below === '' ? kind.name : `${below}/${kind.name}`;
    if (kind.isDirectory() && !enters(path)) continue;
    yield { path, kind };
    if (kind.isDirectory()) yield* walk(root, enters, path);
  }
}

export function lstatIfThere(path: string): Stats | undefined {
  return unlessGone(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Sandboxed code may move or lock its files while we look at them. */
export function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (GONE_OR_SHUT.has(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Gives the owner back the access that sandboxed code, or overlayfs, took away. */
export function unlockTree(root: string): void {
  if (!lstatIfThere(root)?.isDirectory()) return;
  chmodSync(root, 0o755);
  for (const { path } of walk(root)) {
    const stats = lstatIfThere(join(root, path));
    const needed = stats?.isDirectory() ? 0o700 : 0o400;
    if (stats && !stats.isSymbolicLink() && (stats.mode & needed) !== needed) {
      chmodSync(join(root, path), stats.mode | needed);
    }
  }
}

export async function removeTree(root: string): Promise<void> {
  await rm(root, { recursive: true, force: true }).catch(() => removeTreeNow(root));
}

export function removeTreeNow(root: string): void {
  try {
    rmSync(root, { recursive: true, force: true });
  } catch {
    // Sandboxed code can leave folders that are locked, or deeper than any path can name. These two cope with both.
    const options = { stdio: 'ignore', env: { PATH: '/usr/bin:/bin' } } as const;
    if (lstatIfThere(root)?.isDirectory()) spawnSync('chmod', ['-R', 'u+rwX', '--', root], options);
    spawnSync('rm', ['-rf', '--', root], options);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith('../');
}

/** `a/b`, `a` and `.` for `a/b`. */
export function foldersUpFrom(dir: string): string[] {
  return dir === '.' ? ['.'] : [dir, ...ancestorsOf(dir).toReversed(), '.'];
}

/** `a` and `a/b` for `a/b/c`. */
export function ancestorsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_part, index) => parts.slice(0, index + 1).join('/'));
}
