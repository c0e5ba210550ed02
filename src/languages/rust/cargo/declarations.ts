import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { asList, asStrings, type DocumentNode, nodeAt, parseToml } from '../../../lib/documents.js';
import { distinct } from '../../../lib/groups.js';
import { parseIn } from '../../additions.js';
import { REGISTRY } from './client.js';
import { dependenciesOf, readWorkspace } from './workspace.js';

export const LOCK_FILE = 'Cargo.lock';

/** A crate from outside the project, by its real name. */
export interface Need {
  name: string;
  requirement: string;
  features: string[];
  hasDefaultFeatures: boolean;
  /** A repository or another registry. */
  origin: string | undefined;
}

export interface Release {
  name: string;
  version: string;
}

/** A need, with the crate and the table that declare it. */
interface Declaration {
  need: Need;
  crate: unknown;
  table: string;
}

export interface WorkspaceNeeds {
  needs: Need[];
  declarations: Declaration[];
  locked: Release[];
  /** The names of its own crates. */
  own: string[];
}

const ORIGIN_KEYS = ['git', 'rev', 'tag', 'branch', 'registry', 'registry-index'];

export function readNeeds(tree: FileTree, dir: string): WorkspaceNeeds {
  const { root, crates } = readWorkspace(tree, dir);
  const manifests = [...crates.values()];
  const patches = nodeAt(root, 'patch', 'crates-io');
  const declarations = manifests.flatMap((manifest) =>
    dependenciesOf(manifest).flatMap(([key, written, table]) => {
      const settings = withInherited(key, written, root);
      const [name = key] = asStrings(settings.package);
      const patched = { ...settings, ...nodeAt(patches, name) };
      if (patched.path !== undefined) return [];
      const need = toNeed(name, patched, featuresAskedOf(key, manifest));
      return [{ need, crate: nodeAt(manifest, 'package').name, table }];
    }),
  );
  const own = manifests.flatMap((manifest) => asStrings(nodeAt(manifest, 'package').name));
  const needs = declarations.map(({ need }) => need);
  return { needs, declarations, own, locked: readLocked(tree, dir) };
}

/** Whether a locked release meets the need. A feature may bring crates of its own. */
export async function isLocked(need: Need, locked: readonly Release[], known: readonly Need[]): Promise<boolean> {
  const { satisfies } = (await import('semver')).default;
  const withoutVersion = (one: Need): string => JSON.stringify({ ...one, requirement: '' });
  if (!known.some((other) => withoutVersion(other) === withoutVersion(need))) return false;
  // To Cargo a bare version is a caret range.
  const bounds = need.requirement.split(',').map((bound) => bound.trim().replace(/^(?=\d[^*]*$)/, '^'));
  return locked.some(({ name, version }) => name === need.name && satisfies(version, bounds.join(' ')));
}

function withInherited(key: string, written: unknown, root: DocumentNode): DocumentNode {
  const settings = settingsOf(written);
  if (settings.workspace !== true) return settings;
  const shared = settingsOf(nodeAt(root, 'workspace', 'dependencies')[key]);
  return { ...settings, ...shared, features: [shared.features, settings.features].flatMap(asStrings) };
}

function settingsOf(written: unknown): DocumentNode {
  return typeof written === 'string' ? { version: written } : nodeAt(written);
}

/** A crate's own features turn on those of a dependency as `name/feature` or `name?/feature`. */
function featuresAskedOf(key: string, manifest: DocumentNode): string[] {
  const entries = Object.values(nodeAt(manifest, 'features')).flatMap(asStrings);
  const pairs = entries.map((entry) => entry.split(/\??\//));
  return pairs.flatMap(([name, feature]) => (name === key && feature ? [feature] : []));
}

function toNeed(name: string, settings: DocumentNode, moreFeatures: readonly string[]): Need {
  const origin = ORIGIN_KEYS.flatMap((key) => asStrings(settings[key])).filter((value) => value !== 'crates-io');
  return {
    name,
    requirement: asStrings(settings.version)[0] ?? '*',
    features: distinct([...asStrings(settings.features), ...moreFeatures]).sort(),
    hasDefaultFeatures: (settings['default-features'] ?? settings.default_features) !== false,
    origin: origin.length > 0 ? origin.join(' ') : undefined,
  };
}

function readLocked(tree: FileTree, dir: string): Release[] {
  const lock = parseIn(tree, posix.join(dir, LOCK_FILE), parseToml);
  const packages = asList(lock?.package).map((entry) => nodeAt(entry));
  const released = packages.filter(({ source }) => source === REGISTRY);
  return released.map(({ name, version }) => ({ name: String(name), version: String(version) }));
}
