import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { ancestorsOf, walk } from '../../../lib/files.js';
import { isSideProject } from '../../additions.js';
import { isPackageJson, parseManifest, stringsIn } from '../package-json.js';

export interface InstalledPackage {
  path: string;
  /** Under an alias, not that of its folder. */
  name: unknown;
  /** Undefined for a link. */
  version: string | undefined;
}

export function installPath(dir: string, name: string): string {
  return posix.join(dir, 'node_modules', name);
}

/** The copy that code in `dir` loads. */
export function findInstalled(base: FileTree, dir: string, name: string): InstalledPackage | undefined {
  const places = [dir, ...ancestorsOf(dir).reverse(), '.'].map((folder) => installPath(folder, name));
  const path = places.find((place) => base.read(place) !== undefined);
  if (path === undefined) return undefined;
  const manifest = parseManifest(fileIn(base, `${path}/package.json`));
  const version = typeof manifest?.version === 'string' ? manifest.version : undefined;
  return { path, name: manifest?.name, version };
}

/** The folders whose node_modules holds a copy of the package. */
export function findHolders(projectFolder: string, name: string): string[] {
  const suffix = `/node_modules/${name}`;
  const paths = [...walk(projectFolder, (path) => path !== '.patchassay')].map(({ path }) => `./${path}`);
  return paths.filter((path) => path.endsWith(suffix)).map((path) => posix.normalize(path.slice(0, -suffix.length)));
}

/** The folders of the project's own packages, by name. */
export function findOwnPackages(tree: FileTree): Map<string, string> {
  const manifests = tree.paths().filter((path) => isPackageJson(path) && !isSideProject(path));
  // The root goes last, so that it keeps its name.
  const deepestFirst = manifests.toSorted((a, b) => b.length - a.length);
  return new Map(deepestFirst.map((path) => [String(parseManifest(fileIn(tree, path))?.name), posix.dirname(path)]));
}

/** The runner is among these, so a patch does not choose their versions. */
export function isTestTool(base: FileTree, dir: string, name: string): boolean {
  const manifests = [dir, '.'].map((folder) => parseManifest(fileIn(base, posix.join(folder, 'package.json'))));
  const isIn = (field: string): boolean => manifests.some((manifest) => stringsIn(manifest, field).has(name));
  return isIn('devDependencies') && !['dependencies', 'optionalDependencies', 'peerDependencies'].some(isIn);
}
