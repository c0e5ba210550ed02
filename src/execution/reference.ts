import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BaseTree, FileChange } from '../candidates/changes.js';
import { applyPatch } from '../candidates/diff/index.js';
import { changedTree, fileIn, filesUnder, folderTree, isSameFile } from '../candidates/folder-tree.js';
import type { Case, CheckSpec } from '../cases/schema.js';
import { fetchSource } from '../cases/sources/index.js';
import type { Edit } from '../sandbox/edits.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { decodeText } from '../tables/index.js';
import { InvalidCase } from './expectation.js';

/** The maintainers' fix, whole: tests and all. */
export interface Fix {
  changes: FileChange[];
  /** Where checks take their `from_fix` files from. */
  tree: BaseTree;
}

export async function loadFix({ fix, folder }: Case, base: BaseTree, sandbox: Sandbox): Promise<Fix> {
  if (fix.patch !== undefined) {
    const applied = applyPatch(decodeText(readFileSync(resolve(folder, fix.patch))), base, { strict: false });
    if (!applied.ok)
      throw new InvalidCase('reference-does-not-apply', `${fix.patch} does not apply: ${applied.detail}`);
    return { changes: applied.changes, tree: changedTree(base, applied.changes) };
  }
  const tree = folderTree((await fetchSource(fix, folder, sandbox)).folder);
  const paths = (fix.paths ?? ['.']).flatMap((path) => {
    const files = [...filesUnder(base, path), ...filesUnder(tree, path)];
    if (files.length === 0) throw new InvalidCase('bad-case', `fix.paths: neither release has ${path}`);
    return files;
  });
  const changes = [...new Set(paths)]
    .sort()
    .map((path) => ({ path, before: fileIn(base, path), after: fileIn(tree, path) }));
  return { changes: changes.filter(({ before, after }) => !isSameFile(before, after)), tree };
}

/** What a check lays over the project just before it runs. */
export function checkFiles(check: CheckSpec, caseFolder: string, fix: Fix): Edit[] {
  const take = (tree: BaseTree, paths: readonly string[]): Edit[] =>
    paths.map((path) => editTo(path, fileIn(tree, path)));
  const fromFix = check.from_fix.flatMap((path) => {
    const files = filesUnder(fix.tree, path);
    if (files.length === 0) throw new InvalidCase('bad-case', `from_fix: the fixed code has no ${path}`);
    return take(fix.tree, files);
  });
  const own = check.files === undefined ? undefined : folderTree(realpathSync(resolve(caseFolder, check.files)));
  return [...fromFix, ...(own ? take(own, own.paths()) : [])];
}

export function editTo(path: string, state: FileChange['after']): Edit {
  return state ? { kind: 'write', path, ...state } : { kind: 'remove', path };
}
