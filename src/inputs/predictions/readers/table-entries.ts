import { describePlace, InputError } from '../../../lib/errors.js';
import { listColumns } from '../../../lib/tables/cells.js';
import { type Row, readRows } from '../../../lib/tables/index.js';
import type { PredictionEntry, Warn } from './entry.js';
import {
  COLUMNS,
  findOtherPatchField,
  hasSubmissionField,
  patchFieldChooser,
  SUBMISSION_FIELDS,
  toEntry,
} from './fields.js';

export function readTableEntries(file: string, warn: Warn): AsyncGenerator<PredictionEntry> {
  return readRowEntries(readRows(file, { columns: COLUMNS }), warn);
}

/** One entry for each row, in order. */
export async function* readRowEntries(
  rows: AsyncIterable<Row> | Iterable<Row>,
  warn: Warn,
): AsyncGenerator<PredictionEntry> {
  // Rows wait here until one shows a patch field, so that a misspelt column never passes for empty patches.
  const waiting: PredictionEntry[] = [];
  const columns = new Set<string>();
  const choosePatchField = patchFieldChooser();
  let hasPatches = false;
  let hasWarned = false;

  for await (const row of rows) {
    const used = choosePatchField(row);
    waiting.push(toEntry(row, used));
    const ignored = hasWarned || used === undefined ? undefined : findOtherPatchField(row, used);
    if (ignored) {
      warn(`${describePlace(row.place)}: "${used}" is read as the patch, and "${ignored}" is ignored`);
      hasWarned = true;
    }
    hasPatches ||= hasSubmissionField(row);
    if (hasPatches) yield* waiting.splice(0);
    else for (const name of Object.keys(row.fields)) columns.add(name);
  }

  if (waiting[0]) {
    const expected = `expected one of ${SUBMISSION_FIELDS.join(', ')}`;
    throw new InputError(
      `no row has a patch field (columns found: ${listColumns(columns)}); ${expected}`,
      waiting[0].place,
    );
  }
}
