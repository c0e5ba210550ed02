import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../support/errors.js';
import { plainCell, type Row, toFields } from './row.js';

/** A row group at a time. A row's number stands for its line. */
export async function* parquetRows(path: string, known: ReadonlySet<string>): AsyncGenerator<Row> {
  const broken = (error: unknown): never => {
    throw new InputError(`cannot be read as Parquet: ${messageOf(error)}`, { file: path }, { cause: error });
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(broken);
  let line = 0;
  for (const group of metadata.row_groups) {
    const range = { rowStart: line, rowEnd: line + Number(group.num_rows) };
    for (const object of await parquetReadObjects({ file, metadata, compressors, ...range }).catch(broken)) {
      const place = { file: path, line: ++line };
      yield {
        fields: toFields(
          Object.entries(object).map(([name, value]) => [name, plainCell(value)]),
          known,
          place,
        ),
        place,
      };
    }
  }
}
