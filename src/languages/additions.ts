import type { FileChange, FileState, FileTree } from '../lib/diff/changes.js';
import { fileIn } from '../lib/diff/folder-tree.js';
import { messageOf } from '../lib/errors.js';
import { type Packages, UnavailablePackage } from './package-manager.js';

/**
 * What a manifest says of a dependency:
 * - `required`: nobody can install the project without it.
 * - `optional`: the project can do without it, as without an extra.
 * - `development`: only the project's developers install it, so its version is no part of a fix.
 * - `pin`: the version to take, if something else needs the package.
 */
export type Use = 'required' | 'optional' | 'development' | 'pin';

export const NO_PACKAGES: Packages = { edits: [], digests: [] };

const MAX_ADDED = 25;

/** A manifest in one of these belongs to another project, which the users of this one do not install. */
const SIDE_FOLDER =
  /(^|\/)(docs?|examples?|samples?|demos?|templates?|fixtures?|bench(es|marks?)?|fuzz|website|scripts|vendor|node_modules|\.[^/]+)\//;

export function isSideProject(manifest: string): boolean {
  return SIDE_FOLDER.test(manifest);
}

/** Agents leave whole projects behind, in which they tried the flaw. So nothing that such a manifest asks is required. */
export function isNewBelowRoot(manifest: string, base: FileTree): boolean {
  return manifest.includes('/') && base.read(manifest) === undefined;
}

/** Bounds the work that one patch can ask for. Too many required ones are its failure, and the others are cut off. */
export function limitAdditions<T extends { use: Use }>(added: readonly T[]): T[] {
  const required = added.filter(({ use }) => use === 'required');
  requireFewAdditions(required);
  return [...required, ...added.filter(({ use }) => use !== 'required')].slice(0, MAX_ADDED);
}

export function requireFewAdditions({ length }: readonly unknown[], limit: number = MAX_ADDED): void {
  if (length > limit) throw new UnavailablePackage(`the patch adds ${length} dependencies; the limit is ${limit}`);
}

/** For what a project can do without. A fault of the machine is still thrown. */
export function unlessUnavailable<T>(fetching: Promise<T>): Promise<T | undefined> {
  return fetching.catch((error) => {
    if (error instanceof UnavailablePackage) return undefined;
    throw error;
  });
}

export function foreignPackage(declaration: string): UnavailablePackage {
  return new UnavailablePackage(`${declaration} is no release in the registry; other places are never fetched from`);
}

/** A later release of the project holds the fix, so it would be graded in place of the patch. */
export function ownPackage(name: string): UnavailablePackage {
  return new UnavailablePackage(`${name} is the project itself, and its releases are never fetched`);
}

export function joinPackages(all: readonly (Packages | undefined)[]): Packages {
  const parts = all.filter((part) => part !== undefined);
  return {
    edits: parts.flatMap(({ edits }) => edits),
    digests: parts.flatMap(({ digests }) => digests),
    env: Object.assign({}, ...parts.map(({ env }) => env)),
    lacking: parts.flatMap(({ lacking = [] }) => lacking),
  };
}

/** Empty for a link, which could lead anywhere. */
export function textOf(file: FileState | null): string {
  return file && file.mode !== 'symlink' ? new TextDecoder().decode(file.content) : '';
}

/** A manifest that is absent or broken declares nothing. */
export function parseIn<T>(tree: FileTree, path: string, parse: (text: string) => T): T | undefined {
  const file = fileIn(tree, path);
  return file ? tryParse(file, parse).value : undefined;
}

/**
 * Nobody could install a project whose own manifest is broken, even if a case's build does not read it. A manifest
 * in a subfolder may be a sample or a template, so only the build can decide on that one.
 */
export function requireReadable(changes: readonly FileChange[], path: string, parse: (text: string) => unknown): void {
  const change = changes.find((one) => one.path === path);
  if (!change?.after) return;
  const { problem } = tryParse(change.after, parse);
  const wasBroken = change.before !== null && tryParse(change.before, parse).problem !== undefined;
  if (problem !== undefined && !wasBroken) throw new UnavailablePackage(`${path} cannot be read: ${problem}`);
}

function tryParse<T>(file: FileState, parse: (text: string) => T): { value?: T; problem?: string } {
  try {
    return { value: parse(textOf(file)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** Those of `after` that say something that none of `before` says. */
export function newAmong<T>(after: readonly T[], before: readonly T[]): T[] {
  const known = new Set(before.map((item) => JSON.stringify(item)));
  const unique = new Map(after.map((item) => [JSON.stringify(item), item]));
  return [...unique].filter(([key]) => !known.has(key)).map(([, item]) => item);
}
