import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf, type Place } from '../errors.js';
import { normaliseName, plainCell, type Row, toFields } from './row.js';

const MAX_TITLE_ROWS = 20;
/** Excel cuts a cell here without a word. */
const MAX_CELL = 32_767;
const MAX_UNPACKED_BYTES = 1024 ** 3;

/** The first sheet that has a known column. A workbook is a zip archive, and is read whole. */
export async function* readXlsxRows(file: string, known: ReadonlySet<string>): AsyncGenerator<Row> {
  const sheets = await readSheets(file).catch((error: unknown) => {
    const problem = `is a zip archive, but no xlsx spreadsheet (${messageOf(error)}); unpack it first`;
    throw new InputError(problem, { file }, { cause: error });
  });
  const sheet = sheets.find(({ data }) => countKnownColumns(data, known).some((count) => count > 0)) ?? sheets[0];
  const rows = sheet?.data ?? [];
  const counts = countKnownColumns(rows, known);
  const headerAt = Math.max(0, counts.indexOf(Math.max(...counts)));
  const names = (rows[headerAt] ?? []).map(cellText);

  for (const [index, cells] of rows.entries()) {
    if (index <= headerAt || cells.every((cell) => cell === null)) continue;
    yield toRow(names, cells, known, { file, line: index + 1 });
  }
}

/** For each row that could be the header, how many known columns it names. */
function countKnownColumns(rows: readonly (readonly unknown[])[], known: ReadonlySet<string>): number[] {
  const isKnown = (cell: unknown): boolean => known.has(normaliseName(cellText(cell)));
  return rows.slice(0, MAX_TITLE_ROWS).map((cells) => cells.filter(isKnown).length);
}

function cellText(cell: unknown): string {
  return String(cell ?? '');
}

function toRow(names: readonly string[], cells: readonly unknown[], known: ReadonlySet<string>, place: Place): Row {
  const full = names.find(
    (name, column) => known.has(normaliseName(name)) && String(cells[column]).length === MAX_CELL,
  );
  if (full) {
    const problem = `"${full}" is as long as a cell can be, so it was probably cut off; use CSV or JSON Lines`;
    throw new InputError(problem, place);
  }
  const entries = names
    .map((name, column) => [name, unescaped(plainCell(cells[column] ?? ''))] as const)
    .filter(([name]) => name !== '');
  return { fields: toFields(entries, known, place), place };
}

/** Repacked first: on some damaged archives the library's own unzipping never answers, and it has no limit. */
async function readSheets(file: string): ReturnType<typeof readWorkbook> {
  let bytes = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    bytes += originalSize;
    if (bytes > MAX_UNPACKED_BYTES) throw new Error('it unpacks to more than 1 GiB');
    return true;
  };
  return readWorkbook(Buffer.from(zipSync(unzipSync(readFileSync(file), { filter }), { level: 0 })), { trim: false });
}

/** Excel writes a carriage return as `_x000D_`. */
function unescaped(cell: unknown): unknown {
  return typeof cell === 'string'
    ? cell.replace(/_x(00[01][0-9A-F]|005F)_/g, (_escape, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : cell;
}
