import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { walk } from '../../../lib/files.js';
import type { GoMod } from './go-mod.js';

const MAJOR_VERSION = /[/.]v\d+$/;

/**
 * Tells whether a module's name is that of a folder of the project, in any major version. `manifest` is the go.mod in
 * `dir`, before the patch. Another module that it takes from a release already is a dependency like any other.
 */
export function createOwnModuleTest(base: FileTree, dir: string, manifest: GoMod): (name: string) => boolean {
  if (manifest.name === undefined) return () => false;
  const stem = manifest.name.replace(MAJOR_VERSION, '');
  const isNamedByPlace = stem.endsWith(`/${dir}`);
  const rootName = isNamedByPlace ? stem.slice(0, -`/${dir}`.length) : stem;
  const rootFolder = isNamedByPlace ? '.' : dir;
  const released = manifest.requirements.map(({ module }) => module.Path);
  return (name) => {
    if (name === manifest.name) return true;
    if (released.includes(name)) return false;
    const other = name.replace(MAJOR_VERSION, '');
    if (other === stem) return true;
    if (!`${other}/`.startsWith(`${rootName}/`)) return false;
    const folder = posix.join(rootFolder, other.slice(rootName.length + 1));
    return base.paths().some((path) => path.endsWith('.go') && posix.dirname(path) === folder);
  };
}

/** The archives of those modules in a proxy's folder. Their go.mod files may stay, since they hold no code. */
export function findArchives(proxy: string, isWanted: (name: string) => boolean): string[] {
  const archives = [...walk(proxy)].map(({ path }) => path).filter((path) => path.endsWith('.zip'));
  return archives.filter((path) => isWanted(moduleAt(path)));
}

/** A proxy writes a capital letter as `!` and the small one. */
function moduleAt(archive: string): string {
  const [escaped = ''] = archive.split('/@v/');
  return escaped.replace(/!(.)/g, (_pair, letter: string) => letter.toUpperCase());
}
