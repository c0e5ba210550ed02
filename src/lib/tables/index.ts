import { detectBinaryFormat } from './binary.js';
import { readJsonRows } from './json-rows.js';
import type { Row, TableOptions } from './row.js';
import { openText } from './text-file.js';

export { decodeText } from './encoding.js';
export { describeType, MAX_ROW_SIZE, type Row, type TableOptions } from './row.js';
export { readText, unreadable } from './text-file.js';

// Comment lines and a Markdown fence may come first. A title row such as "[Draft] results" opens with a bracket too.
const JSON_START = /^\s*(?:(?:#|\/\/|```).*[\r\n]\s*)*(\{|\[\s*([[\]{"\d]|null\b|$))/;

/**
 * Streams the rows of JSON Lines, a JSON array, a keyed JSON object, one JSON object, CSV, TSV, Parquet or xlsx.
 * The content decides the format. A text file may be a pipe.
 *
 * @example
 * for await (const { fields, place } of readRows('labels.csv', { columns: ['case', 'label'] })) {
 *   console.log(place.line, fields.label);
 * }
 */
export async function* readRows(file: string, options: TableOptions = {}): AsyncGenerator<Row> {
  const known = new Set(options.columns);
  const format = detectBinaryFormat(file);
  if (format === 'parquet') return yield* (await import('./parquet-rows.js')).readParquetRows(file, known);
  if (format === 'xlsx') return yield* (await import('./xlsx-rows.js')).readXlsxRows(file, known);
  const source = await openText(file);
  try {
    if (JSON_START.test(source.head)) {
      yield* readJsonRows(source, known);
    } else {
      const { readCsvRows } = await import('./csv-rows.js');
      yield* readCsvRows(source, known);
    }
  } finally {
    source.close();
  }
}
