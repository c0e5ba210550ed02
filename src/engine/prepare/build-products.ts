import { lutimesSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PACKS } from '../../languages/index.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, changedTree } from '../../lib/diff/folder-tree.js';
import { walk } from '../../lib/files.js';

/**
 * Whatever `setup` compiled, or the source shipped compiled, must be compiled again for each candidate: a build file
 * that forgets a header would otherwise test the old code.
 */
export async function outdateBuildProducts(tree: string): Promise<void> {
  // Longer than a tick of the kernel's file clock, on both sides.
  const tick = (): Promise<void> => new Promise((done) => setTimeout(done, 15));
  const sources = [...walk(tree, (path) => path !== '.patchassay')].filter(
    ({ path, kind }) => kind.isFile() && isCompiledSource(path),
  );
  if (sources.length === 0) return;
  await tick();
  const now = new Date();
  for (const { path } of sources) lutimesSync(join(tree, path), now, now);
  await tick();
}

/** What `setup` compiled from sources that the changes remove. A build would go on using it. */
export function findProductsOfRemoved(folder: string, base: FileTree, changes: readonly FileChange[]): string[] {
  const stemOf = (path: string): string => posix.parse(path).name;
  const orphaned = new Set(changes.filter(({ after }) => !after).map(({ path }) => stemOf(path)));
  if (orphaned.size === 0) return [];
  for (const path of changedTree(base, changes).paths().filter(isCompiledSource)) orphaned.delete(stemOf(path));
  const entries = [...walk(folder, (path) => !/(^|\/)(node_modules|\.patchassay)$/.test(path))];
  return entries.map(({ path }) => path).filter((path) => sourceStems(path).some((stem) => orphaned.has(stem)));
}

/** Whether `setup`, which made these files, read a source only to compile it. The build does that again. */
export function wasOnlyCompiled({ path, before }: FileChange, made: readonly string[]): boolean {
  const rules = Object.values(PACKS).find(({ buildProducts }) => buildProducts?.sources?.test(path))?.buildProducts;
  if (!rules || rules.programs?.test(bytesAsText(before))) return false;
  const { name } = posix.parse(path);
  return made.some((product) => sourceStems(product).includes(name));
}

/** In any language, since a Python package may hold C. */
function isCompiledSource(path: string): boolean {
  return Object.values(PACKS).some(({ buildProducts }) => buildProducts?.sources?.test(path));
}

function sourceStems(product: string): string[] {
  return Object.values(PACKS).flatMap(({ buildProducts }) => buildProducts?.products.exec(product)?.[1] ?? []);
}
