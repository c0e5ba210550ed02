import type { FileState, FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';

export const MANIFESTS = ['setup.py', 'setup.cfg', 'pyproject.toml', 'requirements.txt'];

/** A name with optional extras, versions and markers. Never an address, a path or an option. */
export const REQUIREMENT =
  /^[A-Za-z0-9][\w.-]*(\[[\w, -]+\])?\s*(\(?\s*([<>=!~]=?=?\s*[\w.*+!-]+\s*,?\s*)+\)?)?\s*(;[\w\s.<>=!'"()-]+)?$/;

const TEST_EXTRAS = /\b(?:tests?|testing|dev|tests_require)["']?\s*[=:]\s*\[((?:[^\]"']|"[^"]*"|'[^']*')*)\]/g;

export function nameOf(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement)?.[0] ?? '').toLowerCase().replace(/[-_.]+/g, '-');
}

/** What a manifest says that the project needs at run time, read without running it. */
export function declaredIn(path: string, file: FileState | null): string[] {
  const text = String(file?.content ?? '').replace(/(^|\s)#.*/g, '');
  const lines = (block = ''): string[] => block.split('\n').map((line) => line.replace(/\\\s*$/, '').trim());
  const key = path === 'setup.py' ? /(?<!\w)(?:install_requires|requires|requirements)/i : /^dependencies/;
  const lists = text.matchAll(new RegExp(`${key.source}\\s*=\\s*\\[((?:[^\\]"']|"[^"]*"|'[^']*')*)\\]`, 'gim'));
  const found = path.endsWith('.txt')
    ? lines(text)
    : path === 'setup.cfg'
      ? lines(/^install_requires\s*=(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1])
      : [...lists].flatMap(([, list = '']) => stringsOf(list));
  return found.filter((requirement) => requirement.length < 200 && REQUIREMENT.test(requirement));
}

/** A release's own metadata is exact, so it goes before the manifests. */
export function readRequirements(tree: FileTree): string[] {
  const listed = [...String(fileIn(tree, 'PKG-INFO')?.content).matchAll(/^Requires-Dist: (?!.*\bextra\b)(.*)/gm)].map(
    ([, line = '']) => line.trim(),
  );
  const eggInfo = tree.paths().find((path) => path.endsWith('.egg-info/requires.txt'));
  if (eggInfo)
    return (
      String(fileIn(tree, eggInfo)?.content)
        .split(/^\[/m)[0]
        ?.split('\n')
        .filter((line) => REQUIREMENT.test(line)) ?? []
    );
  return listed.length > 0 ? listed : MANIFESTS.flatMap((path) => declaredIn(path, fileIn(tree, path)));
}

/** What a project's files name for its tests. Linters and the like stand among them, so only what a test uses is kept. */
export function readTestRequirements(tree: FileTree): string[] {
  const textOf = (path: string): string => String(fileIn(tree, path)?.content ?? '');
  const lists = tree
    .paths()
    .filter((path) => /^([\w-]*\/)?[\w-]*\.txt$/.test(path) && /test|dev/.test(path) && /requirements/.test(path));
  const extras = MANIFESTS.flatMap((path) =>
    [...textOf(path).matchAll(TEST_EXTRAS)].flatMap(([, list = '']) => stringsOf(list)),
  );
  const sections = /^(?:tests?|testing|dev)\s*=((?:\r?\n[ \t].*)*)/m.exec(textOf('setup.cfg'))?.[1]?.split('\n') ?? [];
  const named = [
    ...lists.flatMap((path) => declaredIn(path, fileIn(tree, path))),
    ...extras,
    ...sections.map((line) => line.trim()),
  ];
  const tests = tree
    .paths()
    .filter((path) => /test.*\.py$/.test(path))
    .map(textOf);
  // A release often leaves out the file that names this plugin.
  if (tests.some((text) => /\bmocker\.patch\b/.test(text))) named.push('pytest-mock');
  const imported = new Set(
    tests.flatMap((text) => text.match(/(?<=^\s{0,16}(?:from|import) )\w+/gm) ?? []).map(nameOf),
  );
  const isUsed = (name: string): boolean =>
    /^pytest-(?!cov|xdist|flake|black|mypy|pylint|sugar|random)/.test(name) ||
    [name, name.replace(/^py(thon-)?/, '')].some((one) => imported.has(one));
  return named.filter(
    (one) => one.length < 200 && REQUIREMENT.test(one) && nameOf(one) !== 'pytest' && isUsed(nameOf(one)),
  );
}

function stringsOf(list: string): string[] {
  return [...list.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, a, b]) => a ?? b ?? '');
}
