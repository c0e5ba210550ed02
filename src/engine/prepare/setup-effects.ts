import { lstatSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isInPackageFolder } from '../../languages/package-managers.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn, folderTree, isSameFile } from '../../lib/diff/folder-tree.js';
import { lstatIfThere, walk } from '../../lib/files.js';

/** What preparing a project did to its source. Installed packages are left out. */
export interface SetupEffects {
  /** Files that the source lacks. */
  made: string[];
  /** Files of the source that were changed or removed. */
  edited: string[];
  /** The other files of the source that the case's `setup` read. */
  read: string[];
  seconds: number;
}

export type SetupReads = Pick<SetupEffects, 'read' | 'seconds'>;

export const NO_READS: SetupReads = { read: [], seconds: 0 };

export function isInstalled(path: string): boolean {
  return path.startsWith('.patchassay/') || isInPackageFolder(path);
}

/** Tells by access times which of the files `setup` reads. A file system that keeps none gives all of them. */
export async function watchReads(
  tree: string,
  paths: readonly string[],
  setup: () => Promise<void>,
): Promise<SetupReads> {
  const files = paths.filter((path) => lstatIfThere(join(tree, path))?.isFile());
  const keepsTimes = keepsAccessTimes(files.map((path) => join(tree, path)));
  for (const path of files) clearAccessTime(join(tree, path));
  const start = performance.now();
  await setup();
  const seconds = (performance.now() - start) / 1000;
  const wasRead = (path: string): boolean => (lstatIfThere(join(tree, path))?.atimeMs ?? 0) > 0;
  return { read: keepsTimes ? files.filter(wasRead) : files, seconds };
}

export function findSetupEffects(
  source: FileTree,
  tree: string,
  sourcePaths: readonly string[],
  { read, seconds }: SetupReads,
): SetupEffects {
  const prepared = folderTree(tree);
  const edited = new Set(sourcePaths.filter((path) => !isSameFile(fileIn(source, path), fileIn(prepared, path))));
  const shipped = new Set(sourcePaths);
  const entries = [...walk(tree, (folder) => !isInstalled(`${folder}/file`))];
  const made = entries.filter(({ path, kind }) => !kind.isDirectory() && !shipped.has(path)).map(({ path }) => path);
  return { made, edited: [...edited], read: read.filter((path) => !edited.has(path)), seconds };
}

function keepsAccessTimes(files: readonly string[]): boolean {
  const sample = files.find((file) => lstatSync(file).size > 0);
  if (sample === undefined) return false;
  clearAccessTime(sample);
  readFileSync(sample);
  return lstatSync(sample).atimeMs > 0;
}

function clearAccessTime(file: string): void {
  utimesSync(file, 0, lstatSync(file).mtimeMs / 1000);
}
