import { posix } from 'node:path';
import type { FileChange, FileState } from '../../../lib/diff/changes.js';
import { nodeAt } from '../../../lib/documents.js';
import { isSideProject, newAmong, type Use } from '../../additions.js';
import { type Dependency, isPackageJson, parseManifest, stringsIn } from '../package-json.js';

export interface Declaration extends Dependency {
  use: Use;
  /** The folder whose node_modules gets the package. */
  dir: string;
  /** An override holds for every installed copy of the package. */
  isOverride?: boolean;
}

const LOCK_FILE = /(^|\/)(package-lock|npm-shrinkwrap)\.json$/;
const INSTALL_PATH = /^(?:(.*)\/)?node_modules\/(.+)$/;

/** Those that are new, or ask for another range, in any package of the project. */
export function dependenciesAddedBy(changes: readonly FileChange[]): Declaration[] {
  const own = changes.filter(({ path }) => !isSideProject(path));
  const locks = own.filter(({ path }) => LOCK_FILE.test(path));
  const manifests = own.filter(({ path }) => isPackageJson(path));
  return [
    ...manifests.flatMap(({ path, before, after }) => newAmong(declaredIn(path, after), declaredIn(path, before))),
    ...locks.flatMap(movedPins),
  ];
}

function declaredIn(path: string, file: FileState | null): Declaration[] {
  const manifest = parseManifest(file);
  const dir = posix.dirname(path);
  const listed = (field: string, use: Use): Declaration[] =>
    [...stringsIn(manifest, field)].map(([name, range]) => ({ name, range, use, dir }));
  const isOptionalPeer = (name: string): boolean => nodeAt(manifest, 'peerDependenciesMeta', name).optional === true;
  const peers = listed('peerDependencies', 'required').map(
    (peer): Declaration => (isOptionalPeer(peer.name) ? { ...peer, use: 'optional' } : peer),
  );
  // Of several entries for one name, npm takes the last of these.
  const all = [
    ...listed('devDependencies', 'development'),
    ...peers,
    ...listed('dependencies', 'required'),
    ...listed('optionalDependencies', 'optional'),
  ];
  const byName = new Map(all.map((declaration) => [declaration.name, declaration]));
  const tables = [manifest?.overrides, manifest?.resolutions, nodeAt(manifest, 'pnpm').overrides];
  const overrides = tables
    .flatMap(overridesIn)
    .map((one): Declaration => ({ ...one, use: 'pin', dir, isOverride: true }));
  return [...byName.values(), ...overrides];
}

/** A key may lead through other packages and end in a range, as in `a/**\/b` and `a>b@1`. Its last name counts. */
function overridesIn(table: unknown): Dependency[] {
  return Object.entries(nodeAt(table)).flatMap(([key, value]) => {
    const range = typeof value === 'string' ? value : nodeAt(value)['.'];
    const name = /(?:^|[/>])((?:@[\w.~-]+\/)?[\w.~-]+)(?:@[^/]*)?$/.exec(key.slice(0, 500))?.[1];
    const isOwn = typeof range === 'string' && name !== undefined && key !== '.';
    return [...(isOwn ? [{ name, range }] : []), ...overridesIn(value)];
  });
}

/** A new lock file, or a new entry, records what some install happened to get. Only a changed version is meant. */
function movedPins({ path, before, after }: FileChange): Declaration[] {
  const known = nodeAt(parseManifest(before), 'packages');
  return Object.entries(nodeAt(parseManifest(after), 'packages')).flatMap(([place, entry]): Declaration[] => {
    const { version, dev } = nodeAt(entry);
    const [, holder = '.', name] = INSTALL_PATH.exec(place) ?? [];
    const old = nodeAt(known, place).version;
    if (name === undefined || typeof version !== 'string' || dev === true) return [];
    if (old === undefined || old === version || holder.split('/').includes('..')) return [];
    return [{ name, range: version, use: 'pin', dir: posix.join(posix.dirname(path), holder) }];
  });
}
