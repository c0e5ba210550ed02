import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { distinct } from '../../../lib/groups.js';
import { textOf } from '../../additions.js';
import { MANIFESTS, readDeclarations } from './declarations.js';
import { type Declaration, isRequirement, REQUIREMENT } from './requirement.js';

/** A release's own metadata is exact, so it goes before the manifests. */
export async function readRequirements(tree: FileTree): Promise<string[]> {
  const eggInfo = tree.paths().find((path) => path.endsWith('.egg-info/requires.txt'));
  if (eggInfo) {
    const [beforeExtras = ''] = readText(tree, eggInfo).split(/^\[/m);
    return beforeExtras.split('\n').filter((line) => REQUIREMENT.test(line));
  }
  const listed = [...readText(tree, 'PKG-INFO').matchAll(/^Requires-Dist: (?!.*\bextra\b)(.*)/gm)];
  if (listed.length > 0) return listed.map(([, requirement = '']) => requirement.trim());
  const declared = await readDeclarations(tree, MANIFESTS);
  return requirementsAmong(declared.filter(({ use }) => use === 'required'));
}

export function requirementsAmong(declared: readonly Declaration[]): string[] {
  return distinct(declared.map(({ text }) => text).filter(isRequirement));
}

function readText(tree: FileTree, path: string): string {
  return textOf(fileIn(tree, path));
}
