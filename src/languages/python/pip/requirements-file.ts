import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { textOf, type Use } from '../../additions.js';
import { type Declaration, declare } from './requirement.js';

/** Reads a requirements file that a manifest names, by its path from that manifest. */
export type Include = (path: string, use: Use, group?: string) => Declaration[];

const INCLUDE = /^(?:-([rc])\s*|--([rc])(?:equirement|onstraint)[\s=]+)(\S+)$/;
const EDITABLE = /^(-e|--editable)[\s=]*/;

/** With the files that it includes. Its options, such as another index, are never followed. */
export function readRequirementsFile(
  tree: FileTree,
  path: string,
  use: Use,
  seen: Set<string> = new Set(),
): Declaration[] {
  if (seen.has(path) || path.startsWith('../') || path.includes('\0')) return [];
  seen.add(path);
  return logicalLines(textOf(fileIn(tree, path))).flatMap((line) => {
    const [, short, long, included] = INCLUDE.exec(line) ?? [];
    if (included === undefined) return entryOf(line, use);
    const constrains = (short ?? long) === 'c' && use !== 'development';
    return readRequirementsFile(tree, posix.join(posix.dirname(path), included), constrains ? 'pin' : use, seen);
  });
}

export function includeFrom(tree: FileTree, manifest: string): Include {
  return (path, use, group) =>
    readRequirementsFile(tree, posix.join(posix.dirname(manifest), path), use).map((one) => ({ ...one, group }));
}

/** Without comments and empty lines, and with continued lines joined. */
export function logicalLines(text: string): string[] {
  const lines = text.replace(/\\\r?\n/g, ' ').split('\n');
  return lines.map((line) => line.replace(/(^|\s)#.*/s, '').trim()).filter(Boolean);
}

function entryOf(line: string, use: Use): Declaration[] {
  const [entry = ''] = line.replace(EDITABLE, '').split(/\s--/);
  return entry.startsWith('-') ? [] : declare([entry], use);
}
