// A release holds more than one fix, so a case may take only some of its hunks.
import { applyPatch, type StructuredPatchHunk, structuredPatch } from 'diff';
import type { FileChange } from './changes.js';
import { bytesAsText } from './folder-tree.js';

/** A hunk with one line of context. */
export interface PlacedHunk {
  path: string;
  hunk: StructuredPatchHunk;
}

export function listHunks(changes: readonly FileChange[]): PlacedHunk[] {
  return changes.flatMap(({ path, before, after }) => {
    const { hunks } = structuredPatch('', '', bytesAsText(before), bytesAsText(after), '', '', { context: 1 });
    return hunks.map((hunk) => ({ path, hunk }));
  });
}

/** Such as `lib/parse.js:120`. The line is one of the old file's. */
export function placeOf({ path, hunk }: PlacedHunk): string {
  return `${path}:${hunk.oldStart}`;
}

export function isAt({ path, hunk }: PlacedHunk, place: string): boolean {
  const colon = place.lastIndexOf(':');
  const offset = Number(place.slice(colon + 1)) - hunk.oldStart;
  return place.slice(0, colon) === path && offset >= 0 && offset < Math.max(1, hunk.oldLines);
}

/** The changes with only these of their hunks, which must be in the order of their files. */
export function withHunks(changes: readonly FileChange[], chosen: readonly PlacedHunk[]): FileChange[] {
  return changes.flatMap((change) => {
    const hunks = chosen.flatMap(({ path, hunk }) => (path === change.path ? hunk : []));
    if (hunks.length === 0) return [];
    if (!change.after) return [change];
    const patch = { oldFileName: '', newFileName: '', oldHeader: '', newHeader: '', hunks };
    const text = applyPatch(bytesAsText(change.before), patch, { autoConvertLineEndings: false }) as string;
    return [{ ...change, after: { ...change.after, content: Buffer.from(text, 'latin1') } }];
  });
}
