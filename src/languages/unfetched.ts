import type { FileChange, FileTree } from '../lib/diff/changes.js';
import { type ManifestReader, readDeclarations, requireReadableManifests } from './manifest-reader.js';
import type { PackageManager } from './package-manager.js';

/**
 * For a manager that fetches no added dependency. Its tools refuse to run without one that they need.
 * `findUnmet` leaves out the needs that the installed packages meet.
 */
export function unfetchedAdditions(
  reader: ManifestReader,
  findUnmet?: (needs: readonly string[], base: FileTree) => Promise<string[]>,
): Pick<PackageManager, 'addedBy' | 'fetchAdded'> {
  const editedManifests = (changes: readonly FileChange[]): FileChange[] =>
    changes.filter(({ path, before }) => before && reader.paths.test(path));
  const addedBy = (changes: readonly FileChange[]): string[] =>
    editedManifests(changes).flatMap(({ path, before, after }) => {
      const known = new Set(readDeclarations(reader, path, before));
      return readDeclarations(reader, path, after).filter((need) => !known.has(need));
    });
  return {
    addedBy,
    async fetchAdded(changes, { base }) {
      requireReadableManifests(reader, editedManifests(changes));
      const added = addedBy(changes);
      const unfetched = findUnmet && added.length > 0 ? await findUnmet(added, base) : added;
      return { edits: [], digests: [], unfetched };
    },
  };
}
