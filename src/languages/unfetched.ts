import type { FileChange, FileState, FileTree } from '../lib/diff/changes.js';
import type { PackageManager } from './package-manager.js';

export interface ManifestReader {
  /** Matches the paths of the manifests. */
  paths: RegExp;
  /** What a manifest needs from outside the project. */
  declaredIn(text: string, path: string): string[];
  /** Of these needs, those that the installed packages do not meet. The default is all. */
  findUnmet?(needs: readonly string[], base: FileTree): Promise<string[]>;
}

/** For a manager that fetches no added dependency. Its tools refuse to run without one that they need. */
export function unfetchedAdditions(reader: ManifestReader): Pick<PackageManager, 'addedBy' | 'fetchAdded'> {
  const declared = (file: FileState | null, path: string): string[] =>
    reader.declaredIn(String(file?.content ?? ''), path);
  const addedBy = (changes: readonly FileChange[]): string[] =>
    changes
      .filter(({ path, before }) => before && reader.paths.test(path))
      .flatMap(({ path, before, after }) => {
        const known = new Set(declared(before, path));
        return declared(after, path).filter((need) => !known.has(need));
      });
  return {
    addedBy,
    async fetchAdded(changes, { base }) {
      const added = addedBy(changes);
      const unfetched = (await reader.findUnmet?.(added, base)) ?? added;
      return { edits: [], digests: [], unfetched };
    },
  };
}
