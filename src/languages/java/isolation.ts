import { posix } from 'node:path';
import type { FileChange } from '../../lib/diff/changes.js';
import { once } from '../../lib/memo.js';
import type { Hidden, Isolation, TestedProject } from '../isolation.js';
import { textIn } from '../test-runner.js';
import { findClasses, findDeclaredOnlyIn } from './classes.js';
import { hideClasses, readJars } from './jars.js';

export function isolateJava(project: TestedProject): Isolation {
  const { base, isProtected } = project;
  const sources = once(() => base.paths().filter((path) => /(?<!-info)\.java$/.test(path) && !isProtected(path)));
  const ownClasses = once(() => new Set(sources().map((path) => mainClassOf(path, textIn(base, path)))));
  const isOwn = (name: string): boolean => ownClasses().has(name);
  const classPath = once(() => readJars(project, 'class-path'));
  const repository = once(() => readJars(project, 'repository'));
  const onClassPath = once(async () => hideClasses(await classPath(), isOwn));

  async function hideCopies(changes: readonly FileChange[]): Promise<Hidden> {
    const hidden = await onClassPath();
    // Maven puts the project's classes first, and may itself need a release of them. Only a missing one is looked for.
    const removed = await findDeclaredOnlyIn('before', changes);
    if (removed.length === 0) return hidden;
    const { edits } = await hideClasses(await repository(), (name) => removed.includes(name));
    return { ...hidden, edits: [...hidden.edits, ...edits] };
  }

  /** A new class with the name of a test, or of a class in a library, is loaded in its place. */
  async function isTaken(name: string): Promise<boolean> {
    const tests = [...project.tests()].filter(([path]) => posix.basename(path) === `${posix.basename(name)}.java`);
    for (const [, text] of tests) if ((await findClasses(text)).includes(name)) return true;
    const isInOwnPackage = [...ownClasses()].some((other) => posix.dirname(other) === posix.dirname(name));
    if (isInOwnPackage) return false;
    const libraries = [...(await classPath()), ...(await repository())].filter((jar) => ![...jar.classes].some(isOwn));
    return libraries.some(({ classes }) => classes.has(name));
  }

  async function findStandIns(changes: readonly FileChange[]): Promise<string[]> {
    const paths: string[] = [];
    for (const change of changes.filter(({ path }) => !isProtected(path))) {
      const isCompiled = change.path.endsWith('.class') && change.path.includes('resources/');
      const names = isCompiled ? namesByPath(change.path) : await findDeclaredOnlyIn('after', [change]);
      if ((await Promise.all(names.map(isTaken))).includes(true)) paths.push(change.path);
    }
    return paths;
  }
  return { hideCopies, findStandIns };
}

/** Without parsing, since it is asked of every source. */
function mainClassOf(path: string, text: string): string {
  const declared = /^\s*package\s+([\w.]+)\s*;/m.exec(text)?.[1] ?? '';
  return posix.join(declared.replaceAll('.', '/'), posix.parse(path).name);
}

/** Any folder above a class may be the root of the packages. */
function namesByPath(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.map((_part, index) => parts.slice(index).join('/'));
}
