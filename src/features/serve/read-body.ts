import type { PredictionEntry } from '../../inputs/predictions/readers/entry.js';
import {
  COLUMNS,
  hasSubmissionField,
  listFilledSubmissionFields,
  patchFieldChooser,
} from '../../inputs/predictions/readers/fields.js';
import { readRowEntries } from '../../inputs/predictions/readers/table-entries.js';
import { InputError } from '../../lib/errors.js';
import { asText, isBlank, listColumns } from '../../lib/tables/cells.js';
import { decodeText, type Row } from '../../lib/tables/index.js';
import { parseJsonRows } from '../../lib/tables/json-rows.js';
import { RequestError } from './request-error.js';

export interface PostedPrediction extends PredictionEntry {
  /** A model's whole answer to the case's task, which stands in place of the submission. */
  reply?: string;
}

export interface Posted {
  predictions: PostedPrediction[];
  /** The answer is then a list too. */
  isList: boolean;
}

const BODY = 'body';
/** The first character that is not in a comment line or a Markdown fence. */
const OPENING = /^[ \t]*([^\s#/`])/m;
const FIELDS = new Set([...COLUMNS, 'reply']);

/** Reads a request as `run` reads a file of JSON. Throws InputError. */
export async function readBody(body: Buffer, maxPredictions: number): Promise<Posted> {
  const text = decodeText(body);
  const opening = OPENING.exec(text)?.[1];
  if (opening !== '{' && opening !== '[') {
    throw new InputError('the body must be JSON: a prediction such as {"case": ID, "patch": DIFF}, or a list of them');
  }
  const rows = await readRows(text, maxPredictions);
  if (rows.length === 0 && opening === '{') throw new InputError('the body holds no prediction');
  const isList = opening === '[' || rows.length > 1 || rows[0]?.key !== undefined;

  const predictions: PostedPrediction[] = [];
  const withPatchField = rows.map((row) => (isReply(row) ? { ...row, fields: { ...row.fields, function: '' } } : row));
  for await (const entry of readRowEntries(withPatchField, () => undefined)) {
    const row = rows[predictions.length] as Row;
    if (!isReply(row)) requireRead(row, entry);
    const reply = isReply(row) ? asText(row.fields.reply ?? '', 'reply', row.place) : undefined;
    predictions.push({ ...entry, reply });
  }
  return { predictions, isList };
}

async function readRows(text: string, maxRows: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of parseJsonRows(BODY, text, FIELDS)) {
    if (rows.length === maxRows) throw new RequestError(413, `a list may hold at most ${maxRows} predictions`);
    rows.push(row);
  }
  return rows;
}

function isReply(row: Row): boolean {
  return 'reply' in row.fields && listFilledSubmissionFields(row).length === 0;
}

/** `run` would take such a row for an empty patch. Here that would be a reward of 0 for a mistake in the request. */
function requireRead(row: Row, { submission }: PredictionEntry): void {
  const [filled] = listFilledSubmissionFields(row);
  if (filled && !isBlank(row.fields.reply))
    throw new InputError(`this row has "${filled}" and "reply"; give only one of them`, row.place);
  const isFailedRun = 'test_result' in row.fields || (row.key !== undefined && Object.keys(row.fields).length === 0);
  if (!hasSubmissionField(row) && !isFailedRun)
    throw new InputError(`this row has no patch field (found: ${listColumns(Object.keys(row.fields))})`, row.place);
  const isEmpty = submission.kind !== 'files' && submission.text === '';
  if (!isEmpty || !filled) return;
  const preferred = patchFieldChooser()(row);
  if (filled === preferred)
    throw new InputError(`this row has its patch in "${filled}", and an earlier row in another field`, row.place);
  // In a row that is joined with a SWE-bench instance, that is the reference fix.
  const isReference = filled === 'patch' && 'instance_id' in row.fields;
  if (!isReference)
    throw new InputError(
      `this row's empty "${preferred}" would be read, and not its "${filled}"; give only one`,
      row.place,
    );
}
