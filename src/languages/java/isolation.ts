import { posix } from 'node:path';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { without } from '../../lib/groups.js';
import { once } from '../../lib/memo.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import { fieldText } from '../import-rules.js';
import type { Hidden, Isolation, TestedProject } from '../isolation.js';
import { childrenOf } from '../syntax/nodes.js';
import { loadSyntax, type Node } from '../syntax/parser.js';
import { textIn } from '../test-runner.js';
import { type Jar, readJars, withoutClasses } from './jars.js';

/** A class is named as in a jar, without its extension: `org/junit/Assert`. */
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

async function hideClasses(
  jars: readonly Jar[],
  isHidden: (name: string) => boolean,
): Promise<Required<Omit<Hidden, 'env'>>> {
  const copies = jars.filter(({ classes }) => [...classes].some(isHidden));
  const edits: Edit[] = [];
  for (const jar of copies.filter(({ path }) => !posix.isAbsolute(path)))
    edits.push({ kind: 'write', path: jar.path, mode: 'file', content: await withoutClasses(jar, isHidden) });
  return { edits, covers: copies.filter(({ path }) => posix.isAbsolute(path)).map(({ path }) => ({ path })) };
}

async function findDeclaredOnlyIn(side: 'before' | 'after', changes: readonly FileChange[]): Promise<string[]> {
  const declared = { before: [] as string[], after: [] as string[] };
  for (const { before, after } of changes.filter(({ path }) => path.endsWith('.java'))) {
    declared.before.push(...(await findClasses(bytesAsText(before))));
    declared.after.push(...(await findClasses(bytesAsText(after))));
  }
  return without(declared[side], declared[side === 'before' ? 'after' : 'before']);
}

/** By the package that the file declares, since javac does not hold it to its folder. */
async function findClasses(text: string): Promise<string[]> {
  return (await loadSyntax('java')).read(text, (root: Node) => {
    const declarations = childrenOf(root);
    const named = childrenOf(declarations.find(({ type }) => type === 'package_declaration') ?? null).at(-1);
    const folder = named?.text.replace(/\s/g, '').replaceAll('.', '/') ?? '';
    const types = declarations.filter((node) => node.childForFieldName('body'));
    return types.map((type) => posix.join(folder, fieldText(type, 'name')));
  });
}
