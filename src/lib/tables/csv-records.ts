import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { InputError, type Place } from '../errors.js';
import type { Header } from './csv-header.js';
import { MAX_ROW_SIZE, tooLarge } from './row.js';
import type { TextSource } from './text-file.js';

export interface CsvRecord {
  cells: string[];
  place: Place;
  /** The file ends in this row, with no line break. */
  unterminated: boolean;
}

/** Every record from the header on, blank ones included. */
export async function* csvRecords(source: TextSource, header: Header): AsyncGenerator<CsvRecord> {
  // The parser runs ahead of its reader and counts a quoted CRLF as two lines, so lines are counted here.
  const pending: Omit<CsvRecord, 'cells'>[] = [];
  let line = header.line;
  let size = 0;
  let unterminatedAt: number | undefined;

  async function* text(): AsyncGenerator<string> {
    let last = source.head.slice(header.offset);
    size = Buffer.byteLength(last);
    yield last;
    for await (const chunk of source.rest) {
      size += Buffer.byteLength(chunk);
      last = chunk || last;
      yield chunk;
    }
    if (!/[\r\n]$/.test(last)) unterminatedAt = size;
  }

  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: header.padded,
    relax_column_count: true,
    max_record_size: MAX_ROW_SIZE,
    on_record: (cells: string[], { bytes }) => {
      pending.push({ place: { file: source.file, line }, unterminated: bytes === unterminatedAt });
      line += cells.reduce((breaks, cell) => breaks + (cell.match(/\r\n?|\n/g)?.length ?? 0), 1);
      return cells;
    },
  });

  try {
    // A failure at either end of the pipeline surfaces in the loop.
    for await (const cells of pipeline(Readable.from(text()), parser, () => {})) {
      const position = pending.shift();
      if (position) yield { cells, ...position };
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
