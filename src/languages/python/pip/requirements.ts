import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { parseToml } from '../../../lib/documents.js';
import { literally } from '../../../lib/text.js';
import { type ManifestReader, readDeclarations } from '../../manifest-reader.js';
import { pyprojectRequirements, pyprojectTestRequirements } from './pyproject.js';

export const MANIFESTS = ['setup.py', 'setup.cfg', 'pyproject.toml', 'requirements.txt'];

/** A name with optional extras, versions and markers. Never an address, a path or an option. */
export const REQUIREMENT =
  /^[A-Za-z0-9][\w.-]*(\[[\w, -]+\])?\s*(\(?\s*([<>=!~]=?=?\s*[\w.*+!-]+\s*,?\s*)+\)?)?\s*(;[\w\s.<>=!'"()-]+)?$/;

const MAX_REQUIREMENT_LENGTH = 200;

// setup.py is a program, so all that can be read without running it is a plain list of strings.
const RUNTIME_LIST = /(?<!\w)(?:install_requires|requires|requirements)\s*=\s*\[((?:[^\]"']|"[^"]*"|'[^']*')*)\]/gi;
const TEST_LIST = /\b(?:tests?|testing|dev|tests_require)["']?\s*[=:]\s*\[((?:[^\]"']|"[^"]*"|'[^']*')*)\]/g;

const RUNTIME_OPTION = /^install_requires\s*=(.*(?:\r?\n[ \t].*)*)/m;
const TEST_OPTION = /^(?:tests?|testing|dev)\s*=((?:\r?\n[ \t].*)*)/m;

/** What the manifests in a project's root say that it needs at run time. */
export const runtimeReader: ManifestReader = {
  paths: new RegExp(`^(${MANIFESTS.map(literally).join('|')})$`),
  declaredIn: (text, path) => runtimeEntries(text, path).filter(isRequirement),
};

const testReader: ManifestReader = {
  paths: runtimeReader.paths,
  declaredIn: (text, path) => testEntries(text, path).filter(isRequirement),
};

export function nameOf(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement)?.[0] ?? '').toLowerCase().replace(/[-_.]+/g, '-');
}

/** A release's own metadata is exact, so it goes before the manifests. */
export function readRequirements(tree: FileTree): string[] {
  const eggInfo = tree.paths().find((path) => path.endsWith('.egg-info/requires.txt'));
  if (eggInfo) {
    const [beforeExtras = ''] = readText(tree, eggInfo).split(/^\[/m);
    return beforeExtras.split('\n').filter((line) => REQUIREMENT.test(line));
  }
  const listed = [...readText(tree, 'PKG-INFO').matchAll(/^Requires-Dist: (?!.*\bextra\b)(.*)/gm)];
  if (listed.length > 0) return listed.map(([, requirement = '']) => requirement.trim());
  return MANIFESTS.flatMap((path) => readDeclarations(runtimeReader, path, fileIn(tree, path)));
}

/** What a project's files name for its tests. Linters and the like stand among them, so only what a test uses is kept. */
export function readTestRequirements(tree: FileTree): string[] {
  const lists = tree.paths().filter(isTestRequirementsFile);
  const named = [
    ...lists.flatMap((path) => readDeclarations(runtimeReader, path, fileIn(tree, path))),
    ...MANIFESTS.flatMap((path) => readDeclarations(testReader, path, fileIn(tree, path))),
  ];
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

function runtimeEntries(text: string, path: string): string[] {
  if (path === 'pyproject.toml') return pyprojectRequirements(parseToml(text));
  const code = text.replace(/(^|\s)#.*/g, '');
  if (path === 'setup.py') return stringsInLists(code, RUNTIME_LIST);
  if (path === 'setup.cfg') return splitLines(RUNTIME_OPTION.exec(code)?.[1]);
  return splitLines(code);
}

function testEntries(text: string, path: string): string[] {
  if (path === 'pyproject.toml') return pyprojectTestRequirements(parseToml(text));
  if (path === 'setup.py') return stringsInLists(text, TEST_LIST);
  if (path === 'setup.cfg') return splitLines(TEST_OPTION.exec(text)?.[1]);
  return [];
}

function isRequirement(entry: string): boolean {
  return entry.length < MAX_REQUIREMENT_LENGTH && REQUIREMENT.test(entry);
}

function splitLines(block = ''): string[] {
  return block.split('\n').map((line) => line.replace(/\\\s*$/, '').trim());
}

function stringsInLists(code: string, lists: RegExp): string[] {
  const literals = [...code.matchAll(lists)].flatMap(([, list = '']) => list.match(/"[^"]*"|'[^']*'/g) ?? []);
  return literals.map((literal) => literal.slice(1, -1));
}

function readText(tree: FileTree, path: string): string {
  return String(fileIn(tree, path)?.content ?? '');
}
