// The `*** Begin Patch` envelope that OpenAI's models write for their apply_patch tool.
import { dedent } from '../fences.js';
import { fitsInHunk, hasLabels, indentOf, nextText, startsHunk, textAt } from '../line-kinds.js';
import type { FileSection, Hunk, HunkReading, PatchLine } from '../model.js';
import { parseRanges, toHunkLines } from '../parse-hunk.js';
import { type FormReading, newSection } from './form.js';

const BEGIN = /^\*\*\* Begin Patch\b/i;
const END = /^\*\*\* End Patch\b(?: \*\*\*)?/i;
const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: *(\S.*)/i;
const MOVE = /^\*\*\* Move to: *(\S.*)/i;
const END_OF_FILE = /^\*\*\* End of File\s*$/i;

/** An envelope that holds a unified diff is mere prose around that diff. */
export function startsEnvelope(text: string, lines: readonly PatchLine[], at: number): boolean {
  return FILE_HEADER.test(BEGIN.test(text) ? nextText(lines, at).trimStart() : text);
}

/** `first` is the line at `start`, without any tag before it. */
export function readEnvelope(first: PatchLine, lines: readonly PatchLine[], start: number): FormReading {
  const indent = indentOf(first.text);
  const files: PatchLine[][] = [];
  let at = start;
  let line: PatchLine | undefined = dedent(first, indent);
  while (line && !END.test(line.text) && (at === start || !BEGIN.test(line.text))) {
    if (FILE_HEADER.test(line.text)) files.push([]);
    files.at(-1)?.push(line);
    at++;
    const next = lines[at];
    line = next && dedent(next, indent);
  }

  const sections = files.map(readFile);
  if (line && END.test(line.text)) return { sections, next: at + 1, rest: line.text.replace(END, '') };
  for (const section of sections) section.problem = 'its envelope has no "*** End Patch", so it may be cut off';
  return { sections, next: at, rest: '' };
}

function readFile(lines: readonly PatchLine[]): FileSection {
  const header = lines[0] as PatchLine;
  const [, verb = '', name = ''] = FILE_HEADER.exec(header.text.trimEnd()) ?? [];
  const section = newSection(header, name, 'envelope');
  if (verb.toLowerCase() === 'delete') return { ...section, action: 'delete' };

  const movedTo = MOVE.exec(textAt(lines, 1).trimEnd())?.[1];
  let start = movedTo === undefined ? 1 : 2;
  if (hasLabels(lines, start) && startsHunk(textAt(lines, start + 2))) start += 2;
  const body = lines.slice(start);
  if (verb.toLowerCase() === 'add') return addFile(section, body, header.carriageReturn);

  const hunks = splitHunks(body).flatMap((hunk) => toHunk(hunk, header.carriageReturn));
  if (movedTo === undefined) return { ...section, hunks };
  return { ...section, hunks, action: 'rename', names: undefined, movedFrom: name, movedTo };
}

function addFile(section: FileSection, body: readonly PatchLine[], savedAsCrlf: boolean): FileSection {
  const content = withoutEmptyTail(body.filter(({ text }) => !startsHunk(text) && !END_OF_FILE.test(text)));
  const unsigned = content.find(({ text }) => !/^(?:\+|\\ |$)/.test(text));
  if (unsigned) return { ...section, problem: `line ${unsigned.number} of the new file does not start with "+"` };
  const signed = content.map((line) => ({ ...line, text: line.text || '+' }));
  const readings = [{ lines: toHunkLines(signed, savedAsCrlf), repairs: [] }];
  const hunks = [{ line: section.line, ranges: undefined, readings }];
  return { ...section, action: 'create', overwrites: true, hunks };
}

interface WrittenHunk {
  /** Several `@@` lines in a row narrow the place down, as from a class to its method. */
  headers: string[];
  body: PatchLine[];
  endsFile: boolean;
}

function splitHunks(lines: readonly PatchLine[]): WrittenHunk[] {
  let hunk: WrittenHunk = { headers: [], body: [], endsFile: false };
  const hunks = [hunk];
  for (const line of lines) {
    if (startsHunk(line.text) && hunk.body.length > 0) {
      hunk = { headers: [], body: [], endsFile: false };
      hunks.push(hunk);
    }
    if (startsHunk(line.text)) hunk.headers.push(line.text);
    else if (END_OF_FILE.test(line.text)) hunk.endsFile = true;
    else hunk.body.push(line);
  }
  return hunks;
}

function toHunk({ headers, body, endsFile }: WrittenHunk, savedAsCrlf: boolean): Hunk[] {
  const trimmed = withoutEmptyTail(body);
  if (trimmed.length === 0) return [];
  const toReading = (lines: readonly PatchLine[]): HunkReading => ({
    lines: toHunkLines(lines, savedAsCrlf),
    repairs: lines.some(({ text }) => text === '' || !fitsInHunk(text)) ? ['restored-context-prefix'] : [],
  });
  const ranges = parseRanges(headers[0] ?? '');
  const anchors = ranges ? [] : headers.map((text) => text.replace(/^@@|@@\s*$/g, '').trim()).filter(Boolean);
  // The tool appends lines that come with nothing to place them by.
  const appends = !ranges && anchors.length === 0 && trimmed.every(({ text }) => text.startsWith('+'));
  const line = body[0]?.number ?? 0;
  return [{ line, ranges, readings: [toReading(trimmed)], anchors, endsFile: endsFile || appends }];
}

/** An empty line at the end is spacing, or context that is not needed. */
function withoutEmptyTail(lines: readonly PatchLine[]): PatchLine[] {
  return lines.slice(0, lines.findLastIndex(({ text }) => text !== '') + 1);
}
