import { InputError } from '../errors.js';
import { normaliseName } from './row.js';

export interface Header {
  /** Where the header starts in the file's text. */
  offset: number;
  line: number;
  delimiter: string;
  /** The writer puts spaces around delimiters, so they are not part of the cells. */
  padded: boolean;
}

interface Candidate extends Header {
  names: number;
  knownNames: number;
}

const DELIMITERS = [',', '\t', ';', '|'];
const LINES_TO_SEARCH = 50;

/** Finds the header and the delimiter together: the first line that some delimiter splits into known names. */
export function findHeader(file: string, head: string, known: ReadonlySet<string>): Header {
  const candidates = headerCandidates(file, head, known);
  const header =
    candidates.find(({ knownNames }) => knownNames >= 2) ??
    candidates.find(({ knownNames, names }) => knownNames === 1 && names >= 2) ??
    candidates.find(({ names }) => names >= 2) ??
    candidates[0];
  if (!header) throw new InputError('no header row was found', { file });
  return header;
}

function headerCandidates(file: string, head: string, known: ReadonlySet<string>): Candidate[] {
  const candidates: Candidate[] = [];
  let delimiters = DELIMITERS;
  let line = 0;
  for (const { 1: text = '', index: offset } of head.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (++line > LINES_TO_SEARCH) break;
    const declared = /^"?sep=(.)/i.exec(text)?.[1];
    if (declared) delimiters = [declared];
    if (declared || text.trim() === '') continue;

    if (!candidates.some(({ knownNames }) => knownNames > 0)) refuseOtherFormat(text, file, line);
    const readings = delimiters.map((delimiter) => ({ offset, line, ...splitNames(text, delimiter, known) }));
    candidates.push(...readings.sort((a, b) => b.knownNames - a.knownNames || b.names - a.names).slice(0, 1));
    // What follows an open quote is a cell's content, and code can look like a header.
    if (leavesCellOpen(text) && candidates.some(({ names }) => names >= 2)) break;
  }
  return candidates;
}

function leavesCellOpen(text: string): boolean {
  return /(^|[,\t;|]) *"/.test(text) && text.split('"').length % 2 === 0;
}

function splitNames(text: string, delimiter: string, known: ReadonlySet<string>): Omit<Candidate, 'offset' | 'line'> {
  const cells = text
    .replace(/"([^"]*)"/g, (_, quoted: string) => quoted.replaceAll(delimiter, '_').trim())
    .split(delimiter);
  const names = cells.map(normaliseName).filter((name) => name !== '');
  return {
    delimiter,
    padded: cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' ')),
    names: names.length,
    knownNames: names.filter((name) => known.has(name)).length,
  };
}

/** Almost any text parses as CSV, and the complaint about its columns would mislead. */
function refuseOtherFormat(text: string, file: string, line: number): void {
  if (/^(diff --git |@@ -\d)/.test(text))
    throw new InputError('this is a diff, not a table; a diff file ends in .patch or .diff', { file, line });
  if (/^\s*(\[\s*$|\[?\s*\{\s*("|$))/.test(text)) {
    throw new InputError('JSON starts here, after other text; remove the lines above', { file, line });
  }
}
