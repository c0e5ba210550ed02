// Finds the one place in a file where a hunk belongs.
import { lineKey, toText, withoutEnding } from './bytes.js';
import { narrowByAnchors } from './forms/anchors.js';
import { legacyKey } from './legacy.js';
import type { Spend } from './limits.js';
import type { Hunk, HunkLine, HunkReading, SearchableFile } from './model.js';
import { certainLines, oldSide } from './parse-hunk.js';
import { excerpt, PatchRefused } from './result.js';

export interface Placement {
  reading: HunkReading;
  /** The file's lines from `start` up to `end`, counted from 0, are the hunk's old side. */
  start: number;
  end: number;
  /** How far that is from where the header says, if it says. */
  offset: number | undefined;
}

/** Among several matches, wrong numbers still decide if every other match is this many times as far away. */
const CLEAR_MARGIN = 4;

export function toSearchable(lines: readonly string[], spend: Spend): SearchableFile {
  spend(lines.length * 10);
  const keys = lines.map(lineKey);
  const legacyKeys = new Map<number, string>();
  for (const [index, line] of lines.entries()) {
    if (!keys[index]?.includes('\ufffd')) continue;
    spend(10 + line.length / 8);
    legacyKeys.set(index, legacyKey(line));
  }
  return { lines, keys, legacyKeys, spend };
}

function hasKey(file: SearchableFile, position: number, key: string): boolean {
  return file.keys[position] === key || file.legacyKeys.get(position) === key;
}

export function locate(hunk: Hunk, file: SearchableFile, previous: Placement | undefined): Placement {
  const keys = oldSide(hunk.readings[0]?.lines ?? []).map((line) => lineKey(line.bytes));
  const options = hunk.readings.map((reading) => {
    const old = oldSide(reading.lines);
    const stated = statedStart(hunk, old.length);
    const fits = (start: number): boolean => matchingLines(file, old, keys, start) === old.length;
    const place = (start: number): Placement => ({
      reading,
      start,
      end: start + old.length,
      offset: stated === undefined ? undefined : start - stated,
    });
    return { length: old.length, stated, fits, place };
  });

  // Any reading that fits where the header says beats one that has to be searched for.
  for (const { length, stated, fits, place } of options) {
    if (length > 0 && stated !== undefined && fits(stated)) return place(stated);
  }
  for (const { length, stated, fits, place } of options) {
    if (length === 0) return place(insertionPoint(hunk, file));
    const starts = candidateStarts(file, keys.slice(0, length)).filter(fits);
    if (starts.length > 0) return place(choose(narrowByAnchors(starts, length, hunk, file), stated, previous));
  }
  throw new PatchRefused('does-not-apply', describeMismatch(hunk, file));
}

/** An empty range is named by the line before it. */
function statedStart({ ranges }: Hunk, oldLines: number): number | undefined {
  if (!ranges) return undefined;
  return oldLines === 0 ? ranges.old.start : Math.max(ranges.old.start - 1, 0);
}

function insertionPoint({ ranges, endsFile }: Hunk, file: SearchableFile): number {
  if (endsFile) return file.lines.length;
  if (file.lines.length === 0 && (ranges?.old.start ?? 0) <= 1) return 0;
  if (ranges?.old.count === 0 && ranges.old.start <= file.lines.length) return ranges.old.start;
  throw new PatchRefused('does-not-apply', 'it has neither context nor a usable line number');
}

function matchingLines(file: SearchableFile, old: readonly HunkLine[], keys: readonly string[], start: number): number {
  let count = 0;
  for (const line of old) {
    const key = keys[count] ?? '';
    file.spend(1 + key.length / 256);
    if (!hasKey(file, start + count, key)) break;
    if (!line.bytes.endsWith('\n') && file.lines[start + count]?.endsWith('\n')) break;
    count++;
  }
  return count;
}

function findPositions(file: SearchableFile, key: string): readonly number[] {
  file.positions ??= indexLines(file);
  return file.positions.get(key) ?? [];
}

function indexLines(file: SearchableFile): Map<string, number[]> {
  file.spend(file.keys.length * 10);
  const positions = new Map<string, number[]>();
  const add = (key: string, index: number): void => {
    const found = positions.get(key);
    if (found) found.push(index);
    else positions.set(key, [index]);
  };
  for (const [index, key] of file.keys.entries()) {
    add(key, index);
    const legacy = file.legacyKeys.get(index);
    if (legacy !== undefined && legacy !== key) add(legacy, index);
  }
  return positions;
}

/** Anchoring on the hunk's rarest line keeps the search short. Lines that the file lacks cannot anchor. */
function candidateStarts(file: SearchableFile, keys: readonly string[]): number[] {
  let anchor = 0;
  let rarest: readonly number[] = [];
  for (const [index, key] of keys.entries()) {
    const found = findPositions(file, key);
    if (found.length === 0) continue;
    if (rarest.length === 0 || found.length < rarest.length) {
      anchor = index;
      rarest = found;
    }
  }
  file.spend(rarest.length);
  return rarest.map((position) => position - anchor).filter((start) => start >= 0);
}

function choose(starts: readonly number[], stated: number | undefined, previous: Placement | undefined): number {
  if (starts.length === 1 && starts[0] !== undefined) return starts[0];
  if (stated !== undefined) {
    const expected = stated + (previous?.offset ?? 0);
    const distance = (start: number): number => Math.abs(start - expected);
    const nearest = starts.reduce((best, start) => (distance(start) < distance(best) ? start : best));
    if (starts.every((start) => start === nearest || distance(start) >= CLEAR_MARGIN * distance(nearest)))
      return nearest;
  }
  const [next, ...others] = starts.filter((start) => start > (previous?.start ?? -1));
  if (next !== undefined && others.length === 0) return next;
  const shown = starts
    .slice(0, 5)
    .map((start) => start + 1)
    .join(', ');
  throw new PatchRefused('does-not-apply', `it is ambiguous: it matches at ${starts.length} places (lines ${shown})`);
}

function describeMismatch(hunk: Hunk, file: SearchableFile): string {
  const old = oldSide(certainLines(hunk));
  const keys = old.map((line) => lineKey(line.bytes));
  const stated = statedStart(hunk, old.length) ?? 0;
  const agreement = (start: number): number => keys.filter((key, index) => hasKey(file, start + index, key)).length;
  const start = candidateStarts(file, keys)
    .slice(0, 20)
    .reduce((best, other) => (agreement(other) > agreement(best) ? other : best), stated);

  const matched = matchingLines(file, old, keys, start);
  const wanted = old[matched];
  const found = file.lines[start + matched];
  const show = (bytes: string): string => excerpt(toText(withoutEnding(bytes)));
  const expects = `line ${wanted?.number} of the patch expects ${show(wanted?.bytes ?? '')}`;
  if (found === undefined) return `${expects}, but the file ends after line ${file.lines.length}`;
  const where = `line ${start + matched + 1} of the file`;
  if (hasKey(file, start + matched, keys[matched] ?? '')) return `${expects} with no newline, but ${where} has one`;
  return `${expects}, but ${where} is ${show(found)}`;
}
