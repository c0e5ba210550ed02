import { toBytes } from './bytes.js';
import { findExtent, type SectionFormat } from './hunk-extent.js';
import { fitsInHunk, isBlank, isChange, startsHunk, textAt } from './line-kinds.js';
import type { Hunk, HunkLine, HunkReading, PatchLine } from './model.js';
import type { Repair } from './result.js';

export interface HunkFormat extends SectionFormat {
  /** The patch itself was saved with CRLF, so one carriage return on each line is not content. */
  savedAsCrlf: boolean;
}

const RANGES = /^@@ ?-(\d{1,15})(?:, ?(\d{1,15}))? \+(\d{1,15})(?:, ?(\d{1,15}))?(?: ?@@| ?$)/;

/** Reads the hunk at `at`, which is its `@@` line or, if it has none, its first line. */
export function parseHunk(lines: readonly PatchLine[], at: number, format: HunkFormat): { hunk: Hunk; next: number } {
  const header = textAt(lines, at);
  const start = startsHunk(header) ? at + 1 : at;
  const ranges = parseRanges(header);
  const { ends, limit } = findExtent(lines, start, ranges, format);

  const longest = toHunkLines(lines.slice(start, ends[0]), format.savedAsCrlf);
  const readings = ends.map((end): HunkReading => {
    const body = lines.slice(start, end);
    const rest = lines.slice(end, limit);
    const lastLine = body.at(-1)?.number ?? 0;
    const hunkLines = longest.filter((line) => line.number <= lastLine);
    const repairs: Repair[] = [];
    if (ranges && !countsHold(hunkLines, ranges)) repairs.push('recounted-hunks');
    if (body.some(({ text }) => text === '' || !fitsInHunk(text))) repairs.push('restored-context-prefix');
    if (rest.some(({ text }) => !isBlank(text))) repairs.push('extracted-from-reply');
    return { lines: hunkLines, repairs, ignoredLine: rest.find(({ text }) => isChange(text))?.number };
  });
  return { hunk: { line: lines[at]?.number ?? 0, ranges, readings }, next: limit };
}

export function parseRanges(header: string): Hunk['ranges'] {
  const match = RANGES.exec(header);
  if (!match) return undefined;
  return {
    old: { start: Number(match[1]), count: Number(match[2] ?? 1) },
    new: { start: Number(match[3]), count: Number(match[4] ?? 1) },
  };
}

export function toHunkLines(body: readonly PatchLine[], savedAsCrlf: boolean): HunkLine[] {
  const result: HunkLine[] = [];
  for (const { text, number, carriageReturn } of body) {
    if (text.startsWith('\\ ')) {
      const previous = result.at(-1);
      if (previous?.bytes.endsWith('\n')) previous.bytes = previous.bytes.slice(0, -1);
      continue;
    }
    const first = text[0];
    const content = toBytes(fitsInHunk(text) ? text.slice(1) : text);
    const ending = carriageReturn && !savedAsCrlf ? '\r\n' : '\n';
    result.push({ sign: first === '+' || first === '-' ? first : ' ', bytes: content + ending, number });
  }
  return result;
}

function countsHold(lines: readonly HunkLine[], ranges: NonNullable<Hunk['ranges']>): boolean {
  return oldSide(lines).length === ranges.old.count && newSide(lines).length === ranges.new.count;
}

export function oldSide(lines: readonly HunkLine[]): HunkLine[] {
  return lines.filter((line) => line.sign !== '+');
}

export function newSide(lines: readonly HunkLine[]): HunkLine[] {
  return lines.filter((line) => line.sign !== '-');
}

/** The lines that belong to the hunk in every reading. */
export function certainLines(hunk: Hunk): HunkLine[] {
  return hunk.readings.at(-1)?.lines ?? [];
}
