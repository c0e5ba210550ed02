// An envelope has no line numbers. Its hunks say which line they come after, or that they end the file.
import type { Hunk, SearchableFile } from '../model.js';
import { excerpt, PatchRefused } from '../result.js';

/** Of the places where a hunk matches, in ascending order, those that its anchors allow. */
export function narrowByAnchors(starts: number[], length: number, hunk: Hunk, file: SearchableFile): number[] {
  if (hunk.endsFile && starts.at(-1) === file.lines.length - length) return starts.slice(-1);

  let positions: number[] | undefined;
  for (const anchor of hunk.anchors ?? []) {
    const found = findAnchor(anchor, file);
    // Like the text after a diff's `@@`, an anchor that the file lacks says nothing.
    if (found.length > 0) positions = positions ? firstFromEach(positions, found, file) : found;
  }
  if (!positions) return starts;
  const allowed = firstFromEach(positions, starts, file);
  if (allowed.length > 0) return allowed;
  throw new PatchRefused('does-not-apply', `its lines do not come after ${excerpt(hunk.anchors?.at(-1) ?? '')}`);
}

/** An anchor is a whole line, or else the start of one, as in `@@ class Parser`. */
function findAnchor(anchor: string, file: SearchableFile): number[] {
  file.spend(file.keys.length * 2);
  const texts = file.keys.map((key) => key.trim());
  const whole = [...texts.keys()].filter((at) => texts[at] === anchor);
  if (whole.length > 0) return whole;
  return [...texts.keys()].filter((at) => texts[at]?.startsWith(anchor) && !/\w/.test(texts[at].charAt(anchor.length)));
}

function firstFromEach(positions: readonly number[], candidates: readonly number[], file: SearchableFile): number[] {
  file.spend(positions.length * candidates.length);
  const firsts = positions.flatMap((position) => candidates.find((candidate) => candidate >= position) ?? []);
  return [...new Set(firsts)];
}
