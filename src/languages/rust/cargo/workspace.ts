import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FileTree } from '../../../lib/diff/changes.js';
import { asStrings, type DocumentNode, nodeAt, parseToml } from '../../../lib/documents.js';
import { ancestorsOf } from '../../../lib/files.js';
import { parseIn } from '../../additions.js';
import type { ProjectLocation } from '../../package-manager.js';

export const MANIFEST = 'Cargo.toml';

const DEPENDENCY_TABLE = /^(build[-_]|dev[-_])?dependencies$/;

/** Crates that Cargo resolves together. */
export interface Workspace {
  root: DocumentNode;
  /** The manifests, by folder: the root's, its members', and those of the folders that they depend on. */
  crates: Map<string, DocumentNode>;
}

export function readWorkspace(tree: FileTree, dir: string): Workspace {
  const root = readManifest(tree, dir);
  const shared = [nodeAt(root, 'workspace', 'dependencies'), ...Object.values(nodeAt(root, 'patch'))];
  const sharedEntries = shared.flatMap((table) => Object.entries(nodeAt(table)));
  const crates = new Map<string, DocumentNode>();
  const waiting = new Set([dir, ...findMembers(tree, dir, root), ...foldersAmong(sharedEntries, dir)]);
  for (const folder of waiting) {
    const manifest = readManifest(tree, folder);
    crates.set(folder, manifest);
    for (const next of foldersAmong(dependenciesOf(manifest), folder)) waiting.add(next);
  }
  return { root, crates };
}

/** The folder of the outermost workspace that holds the crate in `dir`. */
export function findWorkspaceRoot(tree: FileTree, dir: string): string {
  return ['.', ...ancestorsOf(dir)].find((folder) => readWorkspace(tree, folder).crates.has(dir)) ?? dir;
}

/** The option for all the crates of a project: at a workspace's root, cargo would take only the root's own. */
export function scopeOf({ tree, dir }: ProjectLocation): string {
  return 'workspace' in readManifest(tree, dir) ? '--workspace' : '';
}

/** Of every kind, and for every target. */
export function dependenciesOf(manifest: DocumentNode): [name: string, settings: unknown, table: string][] {
  const scopes = [manifest, ...Object.values(nodeAt(manifest, 'target'))];
  const tables = scopes.flatMap((scope) => Object.entries(nodeAt(scope))).filter(([key]) => DEPENDENCY_TABLE.test(key));
  return tables.flatMap(([table, entries]) =>
    Object.entries(nodeAt(entries)).map(([name, settings]): [string, unknown, string] => [name, settings, table]),
  );
}

function readManifest(tree: FileTree, dir: string): DocumentNode {
  return parseIn(tree, posix.join(dir, MANIFEST), parseToml) ?? {};
}

function findMembers(tree: FileTree, dir: string, root: DocumentNode): string[] {
  const { members, exclude } = nodeAt(root, 'workspace');
  const patternsOf = (list: unknown): string[] => asStrings(list).map((pattern) => folderAt(dir, pattern));
  const isMember = picomatch(patternsOf(members), { ignore: patternsOf(exclude), noextglob: true, nobrace: true });
  const manifests = tree.paths().filter((path) => posix.basename(path) === MANIFEST);
  return manifests.map((path) => posix.dirname(path)).filter((folder) => isMember(folder));
}

function foldersAmong(dependencies: readonly [string, ...unknown[]][], dir: string): string[] {
  const paths = dependencies.flatMap(([, settings]) => asStrings(nodeAt(settings).path));
  return paths.map((path) => folderAt(dir, path)).filter((path) => !/^\.\.(\/|$)|\0/.test(path));
}

function folderAt(dir: string, path: string): string {
  return posix.join(dir, path, '.');
}
