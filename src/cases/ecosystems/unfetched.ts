import type { FileChange, FileState } from '../../candidates/changes.js';
import { MachineError } from '../../support/errors.js';
import type { Additions } from './ecosystem.js';

/** For a registry from which we fetch no added dependency. The offline build would fail, and not by the patch's fault. */
export function unfetchedAdditions(manifest: RegExp, declaredIn: (text: string) => string[]): Additions {
  const declared = (file: FileState | null): string[] => declaredIn(String(file?.content ?? ''));
  const addedBy = (changes: readonly FileChange[]): string[] =>
    changes
      .filter(({ path, before }) => before && manifest.test(path))
      .flatMap(({ before, after }) => declared(after).filter((name) => !declared(before).includes(name)));
  return {
    addedBy,
    async fetch(changes) {
      const added = addedBy(changes);
      if (added.length === 0) return { edits: [], digests: [] };
      throw new MachineError(
        'dependency-not-fetched',
        `the patch adds ${added.join(', ')}, which cannot be fetched for this language`,
      );
    },
  };
}
