import type { FileChange } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { requireFewAdditions } from '../../addition-limit.js';
import { type AdditionContext, type Packages, UnavailablePackage } from '../../package-manager.js';
import { addedDependencies, type Dependency, parseManifest, stringsIn } from '../package-json.js';
import { fetchPackage } from './client.js';

const PACKAGE_NAME = /^(@[\w~][\w.~-]*\/)?[a-zA-Z0-9][\w.~-]*$/;

/** Never an address, a path or an alias. */
export async function isRegistryDependency({ name, range }: Dependency): Promise<boolean> {
  const { validRange } = (await import('semver')).default;
  return PACKAGE_NAME.test(name) && (range === 'latest' || validRange(range) !== null);
}

export function dependenciesAddedBy(changes: readonly FileChange[]): Dependency[] {
  const manifest = changes.find(({ path }) => path === 'package.json');
  return manifest ? addedDependencies(manifest.before, manifest.after) : [];
}

/** Fetches what a patch adds to package.json, by name and range alone: the patched file itself never meets npm. */
export async function resolveDependencies(
  changes: readonly FileChange[],
  { base, toolchain }: AdditionContext,
): Promise<Packages> {
  const added = dependenciesAddedBy(changes);
  const resolved: Packages = { edits: [], digests: [] };
  if (added.length === 0) return resolved;
  requireFewAdditions(added);
  const { satisfies } = (await import('semver')).default;
  const runtime = stringsIn(parseManifest(fileIn(base, 'package.json')), 'dependencies');
  const testTools = stringsIn(parseManifest(fileIn(base, 'package.json')), 'devDependencies');

  for (const { name, range } of added) {
    if (!(await isRegistryDependency({ name, range }))) {
      throw new UnavailablePackage(
        `"${name}": "${range}" is not a name with a version range; addresses, paths and aliases are never fetched`,
      );
    }
    const path = `node_modules/${name}`;
    const installed = parseManifest(fileIn(base, `${path}/package.json`))?.version;
    const belongsToTests = testTools.has(name) && !runtime.has(name);
    if (typeof installed === 'string' && (belongsToTests || satisfies(installed, range))) continue;
    const { folder, digest } = await fetchPackage(toolchain, name, range);
    resolved.edits.push({ kind: 'copy-folder', path, from: folder });
    resolved.digests.push(digest);
  }
  return resolved;
}
