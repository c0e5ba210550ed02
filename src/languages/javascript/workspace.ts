import Module from 'node:module';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { asStrings, nodeAt } from '../../lib/documents.js';
import { foldersUpFrom } from '../../lib/files.js';
import { parseIn } from '../additions.js';
import type { ProjectLocation } from '../package-manager.js';
import { isPackageJson, parseManifest, stringsIn } from './package-json.js';

// The parser loads on first use, since most commands read no workspace.
const require = Module.createRequire(import.meta.url);

export function manifestIn(tree: FileTree, dir: string): ReturnType<typeof parseManifest> {
  return parseManifest(fileIn(tree, posix.join(dir, 'package.json')));
}

/** The folder of the workspace that the package is a member of, or else its own. */
export function findWorkspaceRoot({ tree, dir }: ProjectLocation): string {
  return foldersUpFrom(dir).find((folder) => listMembers(tree, folder).includes(dir)) ?? dir;
}

/** The folders of a workspace's members, each after those that it depends on. */
export function listMembers(tree: FileTree, root: string): string[] {
  const patterns = readPatterns(tree, root);
  const inTree = (some: readonly string[]): string[] => some.map((one) => posix.join(root, one.replace(/^!/, ''), '.'));
  const ignore = inTree(patterns.filter((pattern) => pattern.startsWith('!')));
  const isMember = picomatch(inTree(patterns.filter((pattern) => !pattern.startsWith('!'))), { ignore });
  const folders = tree.paths().filter(isPackageJson).map(posix.dirname);
  const members = folders.filter((folder) => folder !== root && isMember(folder));
  return withDependencies(tree, members, members);
}

export function declaredNames(tree: FileTree, dir: string): string[] {
  const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  return fields.flatMap((field) => [...stringsIn(manifestIn(tree, dir), field).keys()]);
}

function readPatterns(tree: FileTree, root: string): string[] {
  const { workspaces } = manifestIn(tree, root) ?? {};
  const ofPnpm = parseIn(tree, posix.join(root, 'pnpm-workspace.yaml'), (text) => require('yaml').parse(text));
  const lists = [Array.isArray(workspaces) && workspaces, nodeAt(workspaces).packages, nodeAt(ofPnpm).packages];
  return lists.flatMap(asStrings);
}

/** These members, each after the others that it depends on. */
export function withDependencies(tree: FileTree, members: readonly string[], wanted: readonly string[]): string[] {
  const byName = new Map(members.map((member) => [manifestIn(tree, member)?.name, member]));
  const visited = new Set<string>();
  const visit = (member: string | undefined): string[] => {
    if (member === undefined || visited.has(member)) return [];
    visited.add(member);
    return [...declaredNames(tree, member).flatMap((name) => visit(byName.get(name))), member];
  };
  return wanted.flatMap(visit);
}
