// Finds where a hunk ends when its counts cannot be trusted and prose may follow it.
import {
  fitsInHunk,
  hasLabels,
  isBinaryStub,
  isBlank,
  isChange,
  isToolOutput,
  labelsAgree,
  looksLikeMarkdown,
  startsCommit,
  startsHunk,
  startsPlainSection,
  textAt,
} from './line-kinds.js';
import type { Hunk, PatchLine } from './model.js';

export interface SectionFormat {
  fenced: boolean;
  git: boolean;
}

export interface HunkExtent {
  /** Where the hunk may end, furthest first. */
  ends: number[];
  /** Where the next hunk, file or mail starts. */
  limit: number;
}

const MAX_BULLET_CUTS = 16;

export function findExtent(
  lines: readonly PatchLine[],
  start: number,
  ranges: Hunk['ranges'],
  format: SectionFormat,
): HunkExtent {
  const counted = ranges && countedEnd(lines, start, ranges, format);
  let limit = counted ?? start;
  while (limit < lines.length && !isBoundary(lines, limit, counted)) limit++;

  const body = lines.slice(start, limit).map((line) => line.text);
  // Counts that cover the unprefixed lines exactly show that those are added lines without their sign.
  const lostSigns = !counted && ranges?.old.count === 0 && ranges.new.count === withoutEmptyTail(body, body.length);
  const proseMayFollow = !format.fenced && !lostSigns && !startsHunk(textAt(lines, limit));
  const lengths =
    counted === undefined
      ? lengthsWithoutCounts(body, proseMayFollow)
      : lengthsWithCounts(body, counted - start, proseMayFollow);
  // A blank line at the end is trimmed context or mere spacing.
  const shortest = withoutEmptyTail(body, lengths.at(-1) ?? 0);
  return { ends: [...new Set([...lengths, shortest])].map((length) => start + length), limit };
}

/** Where the header's counts run out, if they do so together. */
function countedEnd(
  lines: readonly PatchLine[],
  start: number,
  ranges: NonNullable<Hunk['ranges']>,
  { git }: SectionFormat,
): number | undefined {
  let oldLeft = ranges.old.count;
  let newLeft = ranges.new.count;
  let at = start;
  for (; oldLeft > 0 || newLeft > 0; at++) {
    const text = textAt(lines, at);
    if (at >= lines.length || !fitsInHunk(text)) return undefined;
    // Counts that are one too high would swallow the next file's header.
    if (!git && isSurelyFileHeader(lines, at)) return undefined;
    if (text.startsWith('\\')) continue;
    if (!text.startsWith('+')) oldLeft--;
    if (!text.startsWith('-')) newLeft--;
  }
  if (oldLeft < 0 || newLeft < 0) return undefined;
  return textAt(lines, at).startsWith('\\ ') ? at + 1 : at;
}

function isSurelyFileHeader(lines: readonly PatchLine[], at: number): boolean {
  return hasLabels(lines, at) && startsHunk(textAt(lines, at + 2)) && labelsAgree(lines, at);
}

function isBoundary(lines: readonly PatchLine[], at: number, counted: number | undefined): boolean {
  const text = textAt(lines, at);
  if (text === '-- ' || text === '--') return startsMailSignature(lines, at, counted);
  return (
    startsHunk(text) || isToolOutput(text) || startsCommit(text) || isBinaryStub(text) || startsPlainSection(lines, at)
  );
}

/** `git format-patch` ends a mail with `-- ` and its version. The same line could also remove a `- `. */
function startsMailSignature(lines: readonly PatchLine[], at: number, counted: number | undefined): boolean {
  const signature = textAt(lines, at + 1);
  if (/^\d+\.\d/.test(signature)) return true;
  if (at !== counted || textAt(lines, at) !== '-- ') return false;
  return !fitsInHunk(signature) && !startsHunk(signature);
}

/** Everything up to the last change and its context. Lines without a prefix on the way have to match as context. */
function fullLength(body: readonly string[]): number {
  let length = body.findLastIndex(isChange) + 1;
  while (length < body.length && fitsInHunk(body[length] ?? '')) length++;
  return withoutEmptyTail(body, length);
}

function withoutEmptyTail(body: readonly string[], length: number): number {
  let trimmed = length;
  while (trimmed > 0 && body[trimmed - 1] === '') trimmed--;
  return trimmed;
}

function lengthsWithCounts(body: readonly string[], counted: number, proseMayFollow: boolean): number[] {
  const full = fullLength(body);
  if (full <= counted) return [counted];
  const rest = body.slice(counted);
  if (rest.every(isBlank)) return [counted];
  if (!proseMayFollow) return [full];
  if (couldBeProse(rest)) return [full, counted];
  // The counts are too low, and prose may still follow what they leave out.
  return lengthsWithoutCounts(body, true).filter((length) => length > counted);
}

/** Judges the lines beyond a hunk's counts. */
function couldBeProse(rest: readonly string[]): boolean {
  const first = rest[0] ?? '';
  if (first.startsWith(' ') && !isBlank(first)) return false;
  let afterGap = false;
  let afterSentence = false;
  for (const text of rest) {
    const isAddition = text.startsWith('+') && !(afterGap && looksLikeMarkdown(text));
    const isRemoval = text.startsWith('-') && !afterSentence && !looksLikeMarkdown(text);
    if (isAddition || isRemoval) return false;
    afterSentence ||= !fitsInHunk(text);
    afterGap ||= afterSentence || isBlank(text);
  }
  return true;
}

function lengthsWithoutCounts(body: readonly string[], proseMayFollow: boolean): number[] {
  // Where no prose is expected, a line that lost its prefix may be an added one, so it is not skipped.
  if (!proseMayFollow) return [body.findLastIndex((text) => !/^(?:\.\.\.|…|EOF)?$/.test(text)) + 1];

  const lastSureChange = body.findLastIndex(
    (text) => text.startsWith('+') || (text.startsWith('-') && !looksLikeMarkdown(text)),
  );
  const full = fullLength(body);
  let cuts: number[] = [];
  for (let at = Math.max(lastSureChange, body.findIndex(isChange)) + 1; at < full; at++) {
    const text = body[at] ?? '';
    if (!fitsInHunk(text)) return [full, withoutEmptyTail(body, at), ...cuts];
    // Context after a bullet shows that it was a removed line.
    if (text.startsWith(' ')) cuts = [];
    if (!looksLikeMarkdown(text)) continue;
    if (cuts.length === MAX_BULLET_CUTS) return [full];
    cuts.unshift(withoutEmptyTail(body, at));
  }
  return [full, ...cuts];
}
