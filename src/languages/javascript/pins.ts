import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import type { Tool } from '../../platform/toolchains/toolchain.js';
import type { PinRules } from '../pin-rules.js';
import { firstWordOf } from '../version-files.js';
import { parseManifest, stringsIn } from './package-json.js';

export const NODE: Tool = { name: 'node', debianPackage: 'nodejs' };

/** The series with long-term support, as `.nvmrc` may name them. */
const CODE_NAMES = new Map([
  ['lts/dubnium', '10'],
  ['lts/erbium', '12'],
  ['lts/fermium', '14'],
  ['lts/gallium', '16'],
  ['lts/hydrogen', '18'],
  ['lts/iron', '20'],
  ['lts/jod', '22'],
  ['lts/krypton', '24'],
]);

export const NODE_PIN: PinRules = {
  name: 'node',
  otherNames: ['nodejs'],
  program: NODE,
  packages: ['nodejs'],
  programs: ['node', 'npm', 'npx', 'corepack'],
  oldestClient: '18',
  seriesLength: 1,
  series: [
    ['14', '2020-04'],
    ['16', '2021-04'],
    ['18', '2022-04'],
    ['20', '2023-04'],
    ['22', '2024-04'],
    ['24', '2025-05'],
  ],
  readVersionFile,
  readSupport,
};

function readVersionFile(tree: FileTree): string | undefined {
  const written = firstWordOf(tree, '.nvmrc', '.node-version') ?? nodeEntryOf(tree, 'volta');
  return CODE_NAMES.get(written?.toLowerCase() ?? '') ?? written;
}

async function readSupport(tree: FileTree): Promise<(series: string) => boolean> {
  const { default: semver } = await import('semver');
  const range = semver.validRange(nodeEntryOf(tree, 'engines'), { loose: true }) ?? '*';
  return (series) => semver.intersects(range, series);
}

function nodeEntryOf(tree: FileTree, key: string): string | undefined {
  return stringsIn(parseManifest(fileIn(tree, 'package.json')), key).get('node');
}
