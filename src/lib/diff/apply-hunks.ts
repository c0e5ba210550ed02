import { BYTE_ORDER_MARK, endingOf, lineKey, splitLines, withoutEnding, withoutMark } from './bytes.js';
import { toLegacy } from './legacy.js';
import type { Spend } from './limits.js';
import { locate, type Placement, toSearchable } from './locate.js';
import type { FileEdit } from './model.js';
import { oldSide } from './parse-hunk.js';
import { type ApplyLog, attempt, PatchRefused, type Repair, recordRepairs } from './result.js';

interface PlacedHunk extends Placement {
  label: string;
  /** How the hunk's old lines differ from the file's bytes. */
  differences: Set<Repair>;
}

/** Removes the lines from `start` up to `end` and puts others in their place. */
interface Splice {
  start: number;
  end: number;
  added: string[];
  hunk: PlacedHunk;
}

/** Every hunk is located in the file as it was, so no hunk can match what another has written. */
export function applyHunks(content: Buffer, edit: FileEdit, log: ApplyLog, spend: Spend): Buffer {
  spend(content.length / 16);
  const lines = splitLines(content.toString('latin1'));
  const placed = placeHunks(lines, edit, log, spend);
  if (isOutOfOrder(placed)) log.repairs.add('reordered-hunks');
  const ordered = placed.toSorted(byPosition);

  const endingsDiffer = placed.some((hunk) => hunk.differences.has('converted-line-endings'));
  const splices = ordered.flatMap((hunk) => {
    // Without old lines nothing shows whether the endings are meant. Only git's own output is taken at its word.
    const adapts = endingsDiffer || (hunk.start === hunk.end && !edit.blobs);
    return toSplices(hunk, adapts ? nearbyEnding(lines, hunk.start) : '', log);
  });
  splices.sort(byPosition);
  if (placed.some((hunk) => showsLegacyEncoding(hunk, lines))) {
    for (const splice of splices) splice.added = splice.added.map(toLegacy);
  }

  const result = assemble(lines, splices, log);
  if (overlooksByteOrderMark(ordered[0], edit)) restoreByteOrderMark(result, lines[0] ?? '', log);
  return Buffer.from(result.join(''), 'latin1');
}

function byPosition(a: Splice | PlacedHunk, b: Splice | PlacedHunk): number {
  return a.start - b.start || a.end - b.end;
}

function isOutOfOrder(hunks: readonly PlacedHunk[]): boolean {
  return hunks.some((hunk, index) => hunk.start < (hunks[index - 1]?.end ?? 0));
}

/** A line that matched only when read as legacy text shows the file's encoding, which new lines must have too. */
function showsLegacyEncoding({ reading, start, differences }: PlacedHunk, lines: readonly string[]): boolean {
  if (!differences.has('matched-undecodable-bytes')) return false;
  return oldSide(reading.lines).some(({ bytes }, index) => lineKey(bytes) !== lineKey(lines[start + index] ?? ''));
}

/** Whether the hunk changes the top of the file without knowing of a mark there. */
function overlooksByteOrderMark(first: PlacedHunk | undefined, edit: FileEdit): boolean {
  if (first?.start !== 0) return false;
  return first.differences.has('ignored-byte-order-mark') || (first.end === 0 && !edit.blobs);
}

/** Puts the mark back at the start of `result`, if the line that carried it was changed or pushed down. */
function restoreByteOrderMark(result: string[], oldFirstLine: string, log: ApplyLog): void {
  const [newFirstLine] = result;
  if (!oldFirstLine.startsWith(BYTE_ORDER_MARK)) return;
  if (newFirstLine === undefined || newFirstLine === oldFirstLine) return;

  log.repairs.add('ignored-byte-order-mark');
  const moved = result.indexOf(oldFirstLine);
  if (moved > 0) result[moved] = withoutMark(oldFirstLine);
  result[0] = BYTE_ORDER_MARK + withoutMark(newFirstLine);
}

function placeHunks(lines: readonly string[], edit: FileEdit, log: ApplyLog, spend: Spend): PlacedHunk[] {
  const file = toSearchable(lines, spend);
  const placed: PlacedHunk[] = [];
  for (const [index, hunk] of edit.hunks.entries()) {
    const label = `hunk ${index + 1} (line ${hunk.line})`;
    const placement = attempt(() => locate(hunk, file, placed.at(-1)));
    if (placement instanceof PatchRefused) throw new PatchRefused(placement.reason, `${label}: ${placement.message}`);
    const { reading, offset } = placement;
    const differences = findDifferences(placement, lines);
    recordRepairs(log, [...reading.repairs, ...differences]);
    const needsNoNumber = offset === undefined && edit.form !== undefined;
    if (offset !== 0 && !needsNoNumber) log.repairs.add('relocated-hunks');
    if (reading.ignoredLine) log.notes.push(`read line ${reading.ignoredLine} as prose, not as part of a hunk`);
    placed.push({ ...placement, label, differences });
  }

  const unanchored = placed.find((hunk) => hunk.start === hunk.end);
  if (unanchored && placed.some((hunk) => hunk.end > hunk.start && hunk.offset)) {
    throw new PatchRefused(
      'does-not-apply',
      `${unanchored.label}: it has no context, and other hunks' numbers proved wrong`,
    );
  }
  return placed;
}

function findDifferences({ reading, start }: Placement, lines: readonly string[]): Set<Repair> {
  const differences = new Set<Repair>();
  for (const [index, { bytes }] of oldSide(reading.lines).entries()) {
    const actual = lines[start + index] ?? '';
    if (actual === bytes) continue;
    const ours = withoutEnding(actual);
    const theirs = withoutEnding(bytes);
    if (endingOf(actual) === '' && endingOf(bytes) !== '') differences.add('inferred-no-newline');
    else if (actual.slice(ours.length) !== bytes.slice(theirs.length)) differences.add('converted-line-endings');
    if (ours.startsWith(BYTE_ORDER_MARK) !== theirs.startsWith(BYTE_ORDER_MARK))
      differences.add('ignored-byte-order-mark');
    if (withoutMark(ours) !== withoutMark(theirs)) differences.add('matched-undecodable-bytes');
  }
  return differences;
}

function nearbyEnding(lines: readonly string[], at: number): string {
  for (const index of [at, at - 1, at - 2]) {
    const ending = endingOf(lines[index] ?? '');
    if (ending !== '') return ending;
  }
  return '';
}

/** Context is left out: those lines are copied from the file, never from the patch. */
function toSplices(hunk: PlacedHunk, ending: string, log: ApplyLog): Splice[] {
  const splices: Splice[] = [];
  let open: Splice | undefined;
  let at = hunk.start;
  for (const { sign, bytes } of hunk.reading.lines) {
    if (sign === ' ') {
      open = undefined;
      at++;
      continue;
    }
    if (!open) {
      open = { start: at, end: at, added: [], hunk };
      splices.push(open);
    }
    if (sign === '-') {
      at++;
      open.end = at;
    } else {
      open.added.push(convertEnding(bytes, ending, log));
    }
  }
  return splices;
}

/** An empty `ending` leaves the line as it is. */
function convertEnding(line: string, ending: string, log: ApplyLog): string {
  if (ending === '' || endingOf(line) === '' || endingOf(line) === ending) return line;
  log.repairs.add('converted-line-endings');
  return withoutEnding(line) + ending;
}

function assemble(lines: readonly string[], splices: readonly Splice[], log: ApplyLog): string[] {
  const result: string[] = [];
  let at = 0;
  for (const [index, splice] of splices.entries()) {
    requireNoOverlap(splice, splices[index - 1]);
    for (; at < splice.start; at++) result.push(lines[at] ?? '');
    at = splice.end;

    const [firstAdded] = splice.added;
    if (firstAdded === undefined) continue;
    terminateLastLine(result, endingOf(firstAdded) || '\n', log);
    const endsFile = splice.end >= lines.length && index === splices.length - 1;
    requireLineEndings(splice, endsFile);
    for (const line of splice.added) result.push(line);
  }
  return result.concat(lines.slice(at));
}

function requireNoOverlap({ start, hunk }: Splice, previous: Splice | undefined): void {
  if (previous && (start < previous.end || start === previous.start)) {
    throw new PatchRefused('does-not-apply', `${hunk.label}: it changes the same place as ${previous.hunk.label}`);
  }
}

/** A file's last line may lack an ending, and needs one before more lines follow it. */
function terminateLastLine(lines: string[], ending: string, log: ApplyLog): void {
  const last = lines.at(-1);
  if (last === undefined || endingOf(last) !== '') return;
  log.repairs.add('inferred-no-newline');
  lines[lines.length - 1] = last + ending;
}

function requireLineEndings({ added, hunk }: Splice, endsFile: boolean): void {
  const unterminated = added.findIndex((line) => endingOf(line) === '');
  if (unterminated < 0 || (endsFile && unterminated === added.length - 1)) return;
  throw new PatchRefused('does-not-apply', `${hunk.label}: its no-newline marker is not at the end of the file`);
}
