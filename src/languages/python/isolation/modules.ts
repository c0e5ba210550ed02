import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { nodeAt, parseToml } from '../../../lib/documents.js';
import { ancestorsOf } from '../../../lib/files.js';
import { distinct } from '../../../lib/groups.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import type { TestedProject } from '../../isolation.js';
import { textIn } from '../../test-runner.js';

/** A module or a regular package at the top of the import path, or below folders that only give it a namespace. */
export interface OwnModule {
  /** As a path without extension, such as `six` or `zope/interface`. */
  name: string;
  /** Its file or folder in the project. */
  place: string;
}

const EXTENDS_THE_PATH = /\bsys\.path\b|^\s*pythonpath\s*=/m;

export function findOwnModules(project: TestedProject): OwnModule[] {
  const { base, isProtected } = project;
  const sources = base.paths().filter((path) => path.endsWith('.py') && !isProtected(path));
  const isPackage = packageTest(base);
  const modules = findImportRoots(project).flatMap((root) =>
    sources.flatMap((path): OwnModule[] => {
      const inside = pathBelow(root, path);
      if (inside === undefined) return [];
      const top = topModuleOf(inside, (folder) => isPackage(posix.join(root, folder)));
      return [{ name: top.replace(/\.py$/, ''), place: posix.join(root, top) }];
    }),
  );
  return [...new Map(modules.map((module) => [module.name, module])).values()];
}

/** The outermost regular package around a file, or else the file. */
export function topModuleOf(path: string, isPackage: (folder: string) => boolean): string {
  return ancestorsOf(path).find(isPackage) ?? path;
}

/** The folders from which the tests import the project. */
export function findImportRoots(project: TestedProject): string[] {
  const { base, commands, fixed } = project;
  const isPackage = packageTest(base);
  const assigned = commands.flatMap((command) => [...command.matchAll(/PYTHONPATH=(\S+)/g)]);
  const named = assigned.flatMap(([, value = '']) => value.replace(/['";]/g, '').split(':'));
  const folders = named.map((folder) => posix.join('.', folder.replace(PROJECT, '').replace(/^\$\{?PWD\}?/, ''), '.'));
  // Where the tests extend the path themselves, the fix shows which folder they mean.
  const settings = [...project.tests().values(), textIn(base, 'pyproject.toml'), textIn(base, 'setup.cfg')];
  const isExtended = [...commands, ...settings].some((text) => EXTENDS_THE_PATH.test(text));
  const ofFix = isExtended ? fixed.filter((path) => path.endsWith('.py')).map((path) => rootOf(path, base)) : [];
  return distinct(['.', 'src', ...folders, ...ofFix]).filter((root) => root === '.' || !isPackage(root));
}

/** The first folder above a file that is no package. pytest puts it on the path. */
export function rootOf(path: string, tree: FileTree): string {
  let folder = posix.dirname(path);
  while (folder !== '.' && packageTest(tree)(folder)) folder = posix.dirname(folder);
  return folder;
}

export function pathBelow(root: string, path: string): string | undefined {
  if (root === '.') return path;
  return path.startsWith(`${root}/`) ? path.slice(root.length + 1) : undefined;
}

function packageTest(tree: FileTree): (folder: string) => boolean {
  const paths = new Set(tree.paths());
  return (folder) => paths.has(`${folder}/__init__.py`);
}

/** The name under which the project is published, as a module would have it. Most have a module of that name. */
export function findPublishedName(base: FileTree): string | undefined {
  const written =
    nameInPyproject(base) ??
    /^Name: (\S+)/m.exec(textIn(base, 'PKG-INFO'))?.[1] ??
    /^\[metadata\][^[]*?^name\s*=\s*(\S+)/m.exec(textIn(base, 'setup.cfg'))?.[1] ??
    /\bsetup\(\s*name\s*=\s*['"]([\w.-]+)/.exec(textIn(base, 'setup.py'))?.[1];
  return written?.toLowerCase().replace(/[^\w]/g, '_');
}

function nameInPyproject(base: FileTree): string | undefined {
  try {
    const document = parseToml(textIn(base, 'pyproject.toml'));
    const name = nodeAt(document, 'project').name ?? nodeAt(document, 'tool', 'poetry').name;
    return typeof name === 'string' ? name : undefined;
  } catch {
    return undefined;
  }
}
