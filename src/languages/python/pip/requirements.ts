import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { distinct } from '../../../lib/groups.js';
import { textOf } from '../../additions.js';
import { MANIFESTS, readDeclarations } from './declarations.js';
import { type Declaration, isRequirement, nameOf, REQUIREMENT } from './requirement.js';

const TEST_GROUP = /\b(tests?|testing|dev|tests_require)$/;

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

/** What a project's files name for its tests. Linters and the like stand among them, so only what a test uses is kept. */
export async function readTestRequirements(tree: FileTree): Promise<string[]> {
  const lists = tree.paths().filter(isTestRequirementsFile);
  const inLists = (await readDeclarations(tree, lists)).filter(({ use }) => use !== 'pin');
  const inGroups = (await readDeclarations(tree, MANIFESTS)).filter(({ group = '' }) => TEST_GROUP.test(group));
  const named = requirementsAmong([...inLists, ...inGroups]);
  const testFiles = tree.paths().filter((path) => /test.*\.py$/.test(path));
  const tests = testFiles.map((path) => readText(tree, path));
  // A release often leaves out the file that names this plugin.
  if (tests.some((text) => /\bmocker\.patch\b/.test(text))) named.push('pytest-mock');
  const modules = tests.flatMap((text) => text.match(/(?<=^\s{0,16}(?:from|import) )\w+/gm) ?? []);
  const imported = new Set(modules.map(nameOf));
  return named.filter((requirement) => isUsedByTests(nameOf(requirement), imported));
}

function isTestRequirementsFile(path: string): boolean {
  return /^([\w-]*\/)?[\w-]*\.txt$/.test(path) && /test|dev/.test(path) && /requirements/.test(path);
}

function isUsedByTests(name: string, imported: ReadonlySet<string>): boolean {
  // The version of pytest itself is ours to choose.
  if (name === 'pytest') return false;
  if (/^pytest-(?!cov|xdist|flake|black|mypy|pylint|sugar|random)/.test(name)) return true;
  return imported.has(name) || imported.has(name.replace(/^py(thon-)?/, ''));
}

function requirementsAmong(declared: readonly Declaration[]): string[] {
  return distinct(declared.map(({ text }) => text).filter(isRequirement));
}

function readText(tree: FileTree, path: string): string {
  return textOf(fileIn(tree, path));
}
