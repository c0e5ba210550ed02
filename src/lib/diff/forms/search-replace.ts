// SEARCH/REPLACE blocks, as aider, Agentless, Cline and Roo Code ask for them.
import { dedent } from '../fences.js';
import { indentOf, isBlank, textAt } from '../line-kinds.js';
import type { FileSection, Hunk, HunkReading, PatchLine } from '../model.js';
import { toHunkLines } from '../parse-hunk.js';
import { type FormReading, newSection } from './form.js';

const SEARCH = /^(?:<{3,9} ?|-{5,9} )(?:SEARCH|ORIGINAL)>?(?::? +(\S+))?\s*$/;
const DIVIDER = /^={3,9}\s*$/;
const REPLACE = /^(?:>{3,9} ?|\+{5,9} )(?:REPLACE|UPDATED)\b>?/;
const START_LINE = /^:start_line: ?(\d{1,9})\s*$/;
const MAX_DIVIDERS = 16;

export function startsReplacement(text: string): boolean {
  return SEARCH.test(text);
}

export function endsReplacement(text: string): boolean {
  return REPLACE.test(text);
}

/** `first` is the line at `start`, without any tag before it. The section has no name unless that line gives one. */
export function readReplacement(first: PatchLine, lines: readonly PatchLine[], start: number): FormReading {
  const indent = indentOf(first.text);
  const name = SEARCH.exec(first.text.trimStart())?.[1];
  const section = newSection(first, name, 'search-replace');

  const body: PatchLine[] = [];
  for (let at = start + 1; at < lines.length; at++) {
    const line = dedent(lines[at] as PatchLine, indent);
    if (SEARCH.test(line.text)) break;
    if (REPLACE.test(line.text)) {
      const sections = [readBody(section, body, first.carriageReturn)];
      return { sections, next: at + 1, rest: line.text.replace(REPLACE, '') };
    }
    body.push(line);
  }
  const problem = 'its SEARCH marker has no REPLACE marker, so it may be cut off';
  return { sections: [{ ...section, problem }], next: start + 1, rest: '' };
}

function readBody(section: FileSection, written: readonly PatchLine[], savedAsCrlf: boolean): FileSection {
  const { ranges, body } = readStartLine(written);
  const dividers = findDividers(body);
  const [first] = dividers;
  if (first === undefined) return { ...section, problem: 'it has no "=======" between SEARCH and REPLACE' };
  if (dividers.length > MAX_DIVIDERS) return { ...section, problem: 'it has too many "=======" lines' };

  const hunkOf = (readings: HunkReading[]): Hunk[] => [{ line: section.line, ranges, readings }];
  if (body.slice(0, first).every(({ text }) => isBlank(text))) {
    const hunks = hunkOf([toReading([], body.slice(first + 1), savedAsCrlf)]);
    return { ...section, action: 'create', hunks };
  }
  // A heading's underline looks like the divider. It belongs to the SEARCH side if the file has it there.
  const readings = dividers.toReversed().map((at) => toReading(body.slice(0, at), body.slice(at + 1), savedAsCrlf));
  return { ...section, hunks: hunkOf(readings) };
}

/** Roo Code's blocks begin with `:start_line:12` and a rule. */
function readStartLine(body: readonly PatchLine[]): { ranges: Hunk['ranges']; body: readonly PatchLine[] } {
  const stated = START_LINE.exec(textAt(body, 0))?.[1];
  if (stated === undefined) return { ranges: undefined, body };
  const range = { start: Number(stated), count: 1 };
  const start = body.findIndex(({ text }) => !/^(?::(?:start|end)_line:.*|-{7})$/.test(text));
  return { ranges: { old: range, new: range }, body: body.slice(start) };
}

/** A line of another length counts only if there is none of the usual one. */
function findDividers(body: readonly PatchLine[]): number[] {
  const all = [...body.keys()].filter((at) => DIVIDER.test(textAt(body, at)));
  const usual = all.filter((at) => textAt(body, at).trimEnd() === '=======');
  return usual.length > 0 ? usual : all;
}

/** The lines that both sides start or end with become context, so that they keep their bytes. */
function toReading(search: readonly PatchLine[], replace: readonly PatchLine[], savedAsCrlf: boolean): HunkReading {
  const most = Math.min(search.length, replace.length);
  let head = 0;
  while (head < most && search[head]?.text === replace[head]?.text) head++;
  let tail = 0;
  while (head + tail < most && search.at(-1 - tail)?.text === replace.at(-1 - tail)?.text) tail++;

  const signed = (sign: string, lines: readonly PatchLine[]): PatchLine[] =>
    lines.map((line) => ({ ...line, text: sign + line.text }));
  const lines = [
    ...signed(' ', search.slice(0, head)),
    ...signed('-', search.slice(head, search.length - tail)),
    ...signed('+', replace.slice(head, replace.length - tail)),
    ...signed(' ', search.slice(search.length - tail)),
  ];
  return { lines: toHunkLines(lines, savedAsCrlf), repairs: [] };
}
