import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { InputError, type Place } from '../support/errors.js';
import { findHeader, type Header } from './csv-header.js';
import { MAX_ROW_SIZE, type Row, toFields, tooLarge } from './row.js';
import type { TextSource } from './text-file.js';

interface CsvRecord {
  cells: string[];
  place: Place;
}

export async function* csvRows(source: TextSource, known: ReadonlySet<string>): AsyncGenerator<Row> {
  if (source.head.trim() === '') return;
  let names: string[] | undefined;
  for await (const { cells, place } of csvRecords(source, findHeader(source.file, source.head, known))) {
    if (cells.every((cell) => cell.trim() === '')) continue;
    if (!names) names = cells.map((cell) => cell.trim());
    else if (!repeatsHeader(cells, names))
      yield { fields: toFields(nameCells(cells, names, place), known, place), place };
  }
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

async function* csvRecords(source: TextSource, header: Header): AsyncGenerator<CsvRecord> {
  // The parser runs ahead of its reader and counts a quoted CRLF as two lines, so lines are counted here.
  const starts: number[] = [];
  let line = header.line;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: header.padded,
    relax_column_count: true,
    max_record_size: MAX_ROW_SIZE,
    on_record: (cells: string[]) => {
      starts.push(line);
      line += cells.reduce((breaks, cell) => breaks + (cell.match(/\r\n?|\n/g)?.length ?? 0), 1);
      return cells;
    },
  });

  async function* text(): AsyncGenerator<string> {
    yield source.head.slice(header.offset);
    yield* source.rest;
  }
  try {
    // A failure at either end of the pipeline surfaces in the loop.
    for await (const cells of pipeline(Readable.from(text()), parser, () => {})) {
      yield { cells, place: { file: source.file, line: starts.shift() } };
    }
  } catch (error) {
    throw error instanceof CsvError ? explain(error, { file: source.file, line }) : error;
  }
}

function explain(cause: CsvError, place: Place): InputError {
  if (cause.code === 'CSV_MAX_RECORD_SIZE') return tooLarge('row', place);
  const problem =
    cause.code === 'CSV_QUOTE_NOT_CLOSED'
      ? 'a quoted cell in this row never ends: the file is cut off, or a quote is missing'
      : 'a stray quote in this row; put the cell in double quotes and write each quote inside it as ""';
  return new InputError(`broken CSV: ${problem}`, place, { cause });
}
