// Works out where the project stood on the machine of someone who wrote absolute paths.
import { posix } from 'node:path';
import { groupBy } from '../groups.js';
import type { FileTree } from './changes.js';
import { fileIn } from './folder-tree.js';
import { holdsOldLines } from './holds-lines.js';
import { MAX_PATH_BYTES, type Spend } from './limits.js';
import type { Hunk } from './model.js';
import { isGitFolder } from './paths.js';

export interface AbsoluteFile {
  path: string;
  /** False if it may be a relative path after all. Only quoted lines then show a root. */
  isCertain: boolean;
  /** What the patch quotes from it. */
  hunks: readonly Hunk[];
}

/** The name with forward slashes and no drive, if it is absolute. */
export function asAbsolute(name: string): string | undefined {
  const path = /^[A-Za-z]:[\\/]/.test(name) ? name.slice(2).replaceAll('\\', '/') : name;
  if (!path.startsWith('/') || path.length > MAX_PATH_BYTES) return undefined;
  const isPlain = path.split('/').every((part) => part !== '..' && !isGitFolder(part));
  return isPlain ? posix.normalize(path) : undefined;
}

/**
 * The folders, each with its final slash, that could be the project's root. A root that leads to the lines which the
 * patch quotes beats one that only leads to a file or a folder. Then it counts how many paths it holds and explains.
 */
export function findRoots(files: readonly AbsoluteFile[], tree: FileTree, spend: Spend): string[] {
  const splits = files.flatMap(({ path, isCertain, hunks }) =>
    [...path.matchAll(/\//g)].map(({ index }) => {
      spend(path.length);
      const inside = path.slice(index + 1);
      const file = inside === '' ? null : fileIn(tree, inside);
      const hasFolder = inside.includes('/') && tree.read(posix.dirname(inside)) === 'directory';
      const known = isCertain && (file !== null || hasFolder);
      return { root: path.slice(0, index + 1), quoted: holdsOldLines(file, hunks, spend), known };
    }),
  );
  const evidence = splits.some(({ quoted }) => quoted) ? 'quoted' : 'known';
  const roots = [...groupBy(splits, ({ root }) => root)]
    .map(([root, held]) => ({ root, held: held.length, explained: held.filter((split) => split[evidence]).length }))
    .filter(({ explained }) => explained > 0)
    .sort((a, b) => b.held - a.held || b.explained - a.explained);
  const [best] = roots;
  return roots
    .filter(({ held, explained }) => held === best?.held && explained === best.explained)
    .map(({ root }) => root);
}
