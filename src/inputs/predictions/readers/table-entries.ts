import { describePlace, InputError } from '../../../lib/errors.js';
import { listColumns } from '../../../lib/tables/cells.js';
import { readRows } from '../../../lib/tables/index.js';
import type { PredictionEntry, Warn } from './entry.js';
import {
  COLUMNS,
  hasSubmissionField,
  patchFieldChooser,
  rivalPatchField,
  SUBMISSION_FIELDS,
  toEntry,
} from './fields.js';

export async function* tableEntries(file: string, warn: Warn): AsyncGenerator<PredictionEntry> {
  // Rows wait here until one shows a patch field, so that a misspelt column never passes for empty patches.
  const waiting: PredictionEntry[] = [];
  const columns = new Set<string>();
  const choosePatchField = patchFieldChooser();
  let hasPatches = false;
  let warnedOfRivals = false;

  for await (const row of readRows(file, { columns: COLUMNS })) {
    const used = choosePatchField(row);
    waiting.push(toEntry(row, used));
    const rival = warnedOfRivals || used === undefined ? undefined : rivalPatchField(row, used);
    if (rival) {
      warn(`${describePlace(row.place)}: "${used}" is read as the patch, and "${rival}" is ignored`);
      warnedOfRivals = true;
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
