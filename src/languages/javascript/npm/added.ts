import { posix } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { changedTree } from '../../../lib/diff/folder-tree.js';
import {
  foreignPackage,
  isNewBelowRoot,
  joinPackages,
  limitAdditions,
  NO_PACKAGES,
  textOf,
  unlessUnavailable,
} from '../../additions.js';
import type { AdditionContext, Packages } from '../../package-manager.js';
import type { Dependency } from '../package-json.js';
import { fetchPackage } from './client.js';
import { type Declaration, dependenciesAddedBy } from './declarations.js';
import { findHolders, findInstalled, findOwnPackages, installPath, isTestTool } from './installed.js';

const PACKAGE_NAME = /^(@[\w~][\w.~-]*\/)?[a-zA-Z0-9][\w.~-]*$/;
const ALIAS = /^npm:(@?[^@]+)(?:@(.*))?$/;
const LOCAL = /^(?:file:|link:|(?=\.\.?\/))(.+)$/;
const TAG = /^[a-z][a-z-]*$/;

interface Context extends AdditionContext {
  patched: FileTree;
  /** The folders of the project's own packages, by name. */
  own: Map<string, string>;
}

/** Never an address, a path or an alias. */
export async function isRegistryDependency({ name, range }: Dependency): Promise<boolean> {
  const { validRange } = (await import('semver')).default;
  return PACKAGE_NAME.test(name) && (TAG.test(range) || validRange(range) !== null);
}

/** Fetches what a patch adds to a package.json, by name and range alone: the patched file itself never meets npm. */
export async function resolveDependencies(changes: readonly FileChange[], project: AdditionContext): Promise<Packages> {
  const added = dependenciesAddedBy(changes).filter((one) => one.use !== 'development' || isUsedBy(changes, one));
  if (added.length === 0) return NO_PACKAGES;
  const patched = changedTree(project.base, changes);
  // Those of the base go last: a patch cannot free the project's name by changing it.
  const own = new Map([...findOwnPackages(patched), ...findOwnPackages(project.base)]);
  const context = { ...project, patched, own };
  const supplied = new Map<string, Packages>();
  for (const declaration of limitAdditions(added).flatMap((one) => forEachCopy(one, project))) {
    const path = installPath(declaration.dir, declaration.name);
    if (supplied.has(path)) continue;
    const supplying = supply(declaration, context);
    const isScratch = isNewBelowRoot(posix.join(declaration.dir, 'package.json'), project.base);
    const packages = await (declaration.use === 'required' && !isScratch ? supplying : unlessUnavailable(supplying));
    if (packages) supplied.set(path, packages);
  }
  return joinPackages([...supplied.values()]);
}

/** Agents add test tools all the time, for tests that are left out. */
function isUsedBy(changes: readonly FileChange[], { name }: Declaration): boolean {
  const code = changes.filter(({ path }) => !path.endsWith('.json'));
  const isImported = (text: string): boolean => [`'${name}`, `"${name}`].some((start) => text.includes(start));
  return name.startsWith('@types/') || code.some(({ after }) => isImported(textOf(after)));
}

function forEachCopy(declaration: Declaration, { folder }: AdditionContext): Declaration[] {
  if (!declaration.isOverride) return [declaration];
  return findHolders(folder, declaration.name).map((dir) => ({ ...declaration, dir }));
}

/** Undefined when what is installed stays. */
async function supply(declaration: Declaration, context: Context): Promise<Packages | undefined> {
  const { name, range, use, dir } = declaration;
  if (!PACKAGE_NAME.test(name)) throw foreignPackage(`"${name}"`);
  const installed = findInstalled(context.base, dir, name);
  if (!installed && use === 'pin') return undefined;
  if (installed && (use === 'development' || isTestTool(context.base, dir, name))) return undefined;

  const path = installPath(dir, name);
  const member = findMember(declaration, context);
  if (member !== undefined) return installed ? undefined : linkTo(member, path);

  const [, aliased, aliasedRange = '*'] = ALIAS.exec(range) ?? [];
  const release = aliased === undefined ? { name, range } : { name: aliased, range: aliasedRange };
  // An alias must not put another package in the place of one that the tests load.
  const isSwap = aliased !== undefined && installed !== undefined && installed.name !== aliased;
  if (isSwap || !(await isRegistryDependency(release))) throw foreignPackage(`"${name}": "${range}"`);
  const { satisfies } = (await import('semver')).default;
  if (installed?.version && satisfies(installed.version, release.range)) return undefined;
  // Agents install the project itself to try it out. That release may hold the fix, so the patch is graded without it.
  if (context.own.has(release.name)) return undefined;
  const { folder, digest } = await fetchPackage(context.toolchain, release.name, release.range);
  return { edits: [{ kind: 'copy-folder', path, from: folder }], digests: [digest] };
}

/** The folder of the project that a dependency stands for, as in a workspace. */
function findMember({ name, range, dir }: Declaration, { patched, own }: Context): string | undefined {
  const [, relative] = LOCAL.exec(range) ?? [];
  const member = relative === undefined ? own.get(name) : posix.join(dir, relative);
  if (member === undefined || member === dir) return undefined;
  return patched.paths().includes(posix.join(member, 'package.json')) ? member : undefined;
}

function linkTo(member: string, path: string): Packages {
  const content = Buffer.from(posix.relative(`/${posix.dirname(path)}`, `/${member}`));
  return { edits: [{ kind: 'write', path, mode: 'symlink', content }], digests: [] };
}
