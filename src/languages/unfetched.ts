import type { FileChange, FileState, FileTree } from '../lib/diff/changes.js';
import type { Additions } from './package-manager.js';

/** For a registry from which we fetch no added dependency. Its tools refuse to run without one that they need. */
export function unfetchedAdditions(
  manifest: RegExp,
  declaredIn: (text: string, path: string) => string[],
  isAtHand?: (need: string, base: FileTree) => Promise<boolean>,
): Additions {
  const declared = (file: FileState | null, path: string): string[] => declaredIn(String(file?.content ?? ''), path);
  const addedBy = (changes: readonly FileChange[]): string[] =>
    changes
      .filter(({ path, before }) => before && manifest.test(path))
      .flatMap(({ path, before, after }) => {
        const known = new Set(declared(before, path));
        return declared(after, path).filter((need) => !known.has(need));
      });
  return {
    addedBy,
    async fetch(changes, { base }) {
      const missing: string[] = [];
      for (const need of addedBy(changes)) if (!(await isAtHand?.(need, base))) missing.push(need);
      return { edits: [], digests: [], unfetched: missing };
    },
  };
}
