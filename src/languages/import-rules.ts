import { posix } from 'node:path';
import { groupBy } from '../lib/groups.js';
import { once } from '../lib/memo.js';
import { findNodes, type Node } from './syntax/parser.js';

/** How the files of a language bring each other into a program. */
export interface ImportRules {
  /** The project's files that this one's code needs. Those that only its own tests need are not among them. */
  findImports(file: ParsedFile, project: ImportedProject): string[];
  /** The files that become part of this one when it is built for its tests, and only then. */
  findTestParts?(file: ParsedFile, project: ImportedProject): string[];
  /** Whether a runner would find a test in it. */
  holdsTests(root: Node): boolean;
  /** Matches every file that has test parts, or that is a test under any name. Spares parsing the others. */
  testHint?: RegExp;
  /** Matches a file that loads a test library. */
  testLibrary?: RegExp;
  /** A file uses those beside it without naming them. */
  sharesFolder?: boolean;
}

export interface ParsedFile {
  path: string;
  root: Node;
}

export interface ImportedProject extends PathIndex {
  /** Parses another file of the same language. */
  read<T>(path: string, use: (root: Node) => T): T;
  textOf(path: string): string;
  /** The files beside this one that are named like tests. */
  namedLikeTestsBeside(path: string): string[];
}

export interface PathIndex {
  has(path: string): boolean;
  inFolder(folder: string): string[];
  /** The paths whose last parts are these. */
  endingIn(suffix: string): string[];
}

export function indexPaths(paths: readonly string[]): PathIndex {
  const all = new Set(paths);
  const byFolder = once(() => groupBy(paths, (path) => posix.dirname(path)));
  const byName = once(() => groupBy(paths, (path) => posix.basename(path)));
  return {
    has: (path) => all.has(path),
    inFolder: (folder) => byFolder().get(folder) ?? [],
    endingIn: (suffix) =>
      (byName().get(posix.basename(suffix)) ?? []).filter((path) => `/${path}`.endsWith(`/${suffix}`)),
  };
}

export function textsOf(root: Node, types: string[]): Set<string> {
  return new Set(findNodes(root, types).map(({ text }) => text));
}

export function fieldText(node: Node, field: string): string {
  return node.childForFieldName(field)?.text ?? '';
}

/** A string literal without its quotes. */
export function unquoted(literal: string): string {
  return literal.slice(1, -1);
}

export function hasAncestor(node: Node, matches: (ancestor: Node) => boolean): boolean {
  for (let above = node.parent; above; above = above.parent) if (matches(above)) return true;
  return false;
}
