import { InputError, type Place } from '../errors.js';
import { findHeader } from './csv-header.js';
import { csvRecords } from './csv-records.js';
import { type Row, toFields } from './row.js';
import type { TextSource } from './text-file.js';

export async function* readCsvRows(source: TextSource, known: ReadonlySet<string>): AsyncGenerator<Row> {
  if (source.head.trim() === '') return;
  let names: string[] | undefined;
  for await (const { cells, place, unterminated } of csvRecords(source, findHeader(source.file, source.head, known))) {
    if (isFiller(cells)) continue;
    names ??= cells.map((cell) => cell.trim());
    if (repeatsHeader(cells, names)) continue;
    if (unterminated && cells.length <= names.findLastIndex((name) => name !== '')) {
      throw new InputError(
        `the file is cut off: it ends after ${cells.length} of this row's ${names.length} cells`,
        place,
      );
    }
    yield { fields: toFields(nameCells(cells, names, place), known, place), place };
  }
}

/** An empty row, or the end of a Markdown fence. */
function isFiller(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '') || (cells.length === 1 && cells[0] === '```');
}

/** Files joined with `cat` have their header more than once. */
function repeatsHeader(cells: readonly string[], names: readonly string[]): boolean {
  return names.every((name, index) => cells[index]?.trim() === name);
}

function nameCells(cells: readonly string[], names: readonly string[], place: Place): [string, string][] {
  if (cells.slice(names.length).some((cell) => cell.trim() !== '')) {
    const counts = `this row has ${cells.length} cells and the header has ${names.length}`;
    throw new InputError(`${counts}; put a cell that holds the delimiter in double quotes`, place);
  }
  // Spreadsheets leave out empty cells at a row's end, and pandas writes its index with no name.
  return names.map((name, index): [string, string] => [name, cells[index] ?? '']).filter(([name]) => name !== '');
}
