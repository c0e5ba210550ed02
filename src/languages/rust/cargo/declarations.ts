import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { asList, asStrings, type DocumentNode, nodeAt, parseToml } from '../../../lib/documents.js';
import { type ManifestReader, readDeclarations } from '../../manifest-reader.js';

const DEPENDENCY_TABLE = /^(build[-_]|dev[-_])?dependencies$/;
const ORIGIN_KEYS = ['git', 'rev', 'tag', 'branch', 'package', 'registry'];

/** A need is `name`, `name@requirement`, or `name/detail` for a feature or an origin. */
export const cargoReader: ManifestReader = {
  paths: /(^|\/)Cargo\.(toml|lock)$/,
  declaredIn: (text, path) => (path.endsWith('.lock') ? lockedNeeds(parseToml(text)) : manifestNeeds(parseToml(text))),
};

/** The needs that no release in the case's Cargo.lock meets. */
export async function findUnlocked(needs: readonly string[], base: FileTree): Promise<string[]> {
  const { satisfies } = (await import('semver')).default;
  const locked = readDeclarations(cargoReader, 'Cargo.lock', fileIn(base, 'Cargo.lock')).map((need) =>
    need.split('@='),
  );
  const isLocked = (need: string): boolean => {
    const [name, requirement] = need.split('@');
    if (requirement === undefined) return false;
    const range = toSemverRange(requirement);
    return locked.some(([lockedName, version = '']) => lockedName === name && satisfies(version, range));
  };
  return needs.filter((need) => !isLocked(need));
}

/** To Cargo a bare version is a caret range. */
function toSemverRange(requirement: string): string {
  const bounds = requirement.split(',').map((bound) => bound.trim().replace(/^(?=\d[^*]*$)/, '^'));
  return bounds.join(' ');
}

function manifestNeeds(manifest: DocumentNode): string[] {
  const scopes = [manifest, manifest.workspace, ...Object.values(nodeAt(manifest, 'target'))];
  const tables = scopes.flatMap((scope) => Object.entries(nodeAt(scope))).filter(([key]) => DEPENDENCY_TABLE.test(key));
  const patches = Object.entries(nodeAt(manifest, 'patch'));
  const dependencies = [...tables, ...patches].flatMap(([, table]) => Object.entries(nodeAt(table)));
  return dependencies.flatMap(([name, settings]) => dependencyNeeds(name, settings));
}

function dependencyNeeds(name: string, written: unknown): string[] {
  if (typeof written === 'string') return [`${name}@${written}`];
  const settings = nodeAt(written);
  if (settings.path !== undefined) return [];
  const release = typeof settings.version === 'string' ? `${name}@${settings.version}` : name;
  // A feature may need crates of its own.
  const details = ['features', ...ORIGIN_KEYS].flatMap((key) => asStrings(settings[key]));
  return [release, ...details.map((detail) => `${name}/${detail}`)];
}

/** The project's own packages have no source. */
function lockedNeeds(lock: DocumentNode): string[] {
  const packages = asList(lock.package).map((entry) => nodeAt(entry));
  return packages.filter(({ source }) => source !== undefined).map(({ name, version }) => `${name}@=${version}`);
}
