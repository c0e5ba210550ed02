import {
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../errors.js';
import { plainCell, type Row, toFields } from './row.js';

/** A row group at a time. A row's number stands for its line. */
export async function* readParquetRows(path: string, known: ReadonlySet<string>): AsyncGenerator<Row> {
  const broken = (error: unknown): never => {
    throw new InputError(`cannot be read as Parquet: ${messageOf(error)}`, { file: path }, { cause: error });
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).then(consistent).catch(broken);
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

/** The library drops a column that the schema lacks, and if that one is damaged too, its error ends the process. */
function consistent(metadata: FileMetaData): FileMetaData {
  const leavesOf = ({ children, path }: SchemaTree): string[][] =>
    children.length > 0 ? children.flatMap(leavesOf) : [path];
  const expected = leavesOf(parquetSchema(metadata)).map(String);
  const matches = ({ columns }: FileMetaData['row_groups'][number]): boolean =>
    columns.length === expected.length &&
    columns.every(({ meta_data }, at) => String(meta_data?.path_in_schema) === expected[at]);
  if (new Set(expected).size === expected.length && metadata.row_groups.every(matches)) return metadata;
  throw new Error('its columns are not those of its schema');
}
