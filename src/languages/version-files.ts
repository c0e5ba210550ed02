import type { FileTree } from '../lib/diff/changes.js';
import { fileIn } from '../lib/diff/folder-tree.js';
import { asList, nodeAt } from '../lib/documents.js';
import { textOf } from './additions.js';
import type { PinRules } from './pin-rules.js';
import { parseSettings } from './toml-settings.js';

const MISE_FILES = ['mise.toml', '.mise.toml'];

/** What a tool's own file says, or else that of a manager for many tools. */
export function readWrittenVersion(rules: PinRules, tree: FileTree): string | undefined {
  const names = [rules.name, ...(rules.otherNames ?? [])];
  return rules.readVersionFile?.(tree) ?? readToolVersions(tree, names) ?? readMise(tree, names);
}

/** The first word of the first of these files that has one. */
export function firstWordOf(tree: FileTree, ...paths: string[]): string | undefined {
  return paths.flatMap((path) => wordsByLine(tree, path))[0]?.[0];
}

/** Without comments and empty lines. */
export function wordsByLine(tree: FileTree, path: string): string[][] {
  const lines = textOf(fileIn(tree, path)).split(/[\r\n]/);
  const contents = lines.map((line) => line.replace(/#.*/, '').trim());
  return contents.filter((content) => content !== '').map((content) => content.split(/[\s=]+/));
}

function readToolVersions(tree: FileTree, names: readonly string[]): string | undefined {
  return wordsByLine(tree, '.tool-versions').find(([name = '']) => names.includes(name))?.[1];
}

function readMise(tree: FileTree, names: readonly string[]): string | undefined {
  const tables = MISE_FILES.map((path) => nodeAt(parseSettings(fileIn(tree, path)), 'tools'));
  const [entry] = tables.flatMap((tools) => names.flatMap((name) => asList(tools[name])));
  const version = nodeAt(entry).version ?? entry;
  return version === undefined ? undefined : String(version);
}
