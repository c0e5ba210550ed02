import { describePlace, InputError, type Place } from '../../../lib/errors.js';
import { isObject, parsedJson } from '../../../lib/json.js';
import { remember } from '../../../lib/memo.js';
import { asText, isBlank, listColumns, nameIn, wholeNumberIn } from '../../../lib/tables/cells.js';
import { describeType, type Row } from '../../../lib/tables/index.js';
import type { Submission } from '../prediction.js';
import { type PredictionEntry, patchSubmission } from './entry.js';
import { normaliseSystem } from './system-names.js';

// In each list the first field that a row has decides. For the patch, it is the first that the file has.
const ID_FIELDS = ['case', 'case_id', 'instance_id', 'cve', 'cve_id', 'image_name'];
const SYSTEM_FIELDS = ['system', 'model_name_or_path', 'model_name', 'model'];
// `patch` comes late: in a row joined with a SWE-bench or SEC-bench instance, it is the reference fix.
const PATCH_FIELDS = ['model_patch', 'test_result.git_patch', 'git_patch', 'fix_patch', 'patch', 'diff'];

export const SUBMISSION_FIELDS: readonly string[] = [...PATCH_FIELDS, 'function', 'files'];
export const COLUMNS: readonly string[] = [
  ...ID_FIELDS,
  'id',
  ...SYSTEM_FIELDS,
  'sample',
  'test_result',
  ...SUBMISSION_FIELDS,
];

export function toEntry(row: Row, patchField: string | undefined): PredictionEntry {
  return {
    id: readCaseId(row),
    system: readSystem(row),
    sample: wholeNumberIn(row, 'sample'),
    submission: toSubmission(row, patchField),
    place: row.place,
  };
}

export function hasSubmissionField(row: Row): boolean {
  return SUBMISSION_FIELDS.some((name) => field(row, name) !== undefined);
}

export function listFilledSubmissionFields(row: Row): string[] {
  return SUBMISSION_FIELDS.filter((name) => isFilled(row, name));
}

function isFilled(row: Row, name: string): boolean {
  const value = field(row, name);
  const isWithoutFiles = name === 'files' && isObject(value) && Object.keys(value).length === 0;
  return !isBlank(value) && !isWithoutFiles;
}

type Chooser = (row: Row) => string | undefined;

/**
 * Gives, row by row, the patch field of a file's systems: for each, the best that it has shown. A row that lacks it has
 * no patch, since what it holds in a lesser field may be the reference fix.
 */
export function patchFieldChooser(): Chooser {
  const choosers = new Map<string | undefined, Chooser>();
  let current: Chooser | undefined;
  return (row) => {
    // The row of a failed run may lack the system's name too, and is then held to its neighbour's field.
    const system = readSystem(row);
    const isFirstNamed = system !== undefined && choosers.size === 1 && choosers.has(undefined);
    if (isFirstNamed) choosers.set(system, current as Chooser);
    if (system !== undefined || !current) current = remember(choosers, system, chooserOfOneSystem);
    return current(row);
  };
}

function chooserOfOneSystem(): Chooser {
  let chosen: string | undefined;
  let firstRead: Place | undefined;
  return (row) => {
    const best = PATCH_FIELDS.find((name) => name === chosen || field(row, name) !== undefined);
    if (firstRead && best !== chosen) {
      throw new InputError(
        `this row has "${best}", but "${chosen}" was read as the patch from ${describePlace(firstRead)} on, and may be a reference fix; give every row "${best}", null if it has no patch`,
        row.place,
      );
    }
    chosen = best;
    if (chosen !== undefined && !isBlank(field(row, chosen))) firstRead ??= row.place;
    return chosen;
  };
}

/** A field that holds another patch than the one that is read. */
export function findOtherPatchField(row: Row, used: string): string | undefined {
  return patchFields(row).find((name) => !isBlank(field(row, name)) && field(row, name) !== field(row, used));
}

function readCaseId(row: Row): string {
  // A bare `id` is often a row number, so a keyed object's key goes before it.
  const id = nameIn(row, ID_FIELDS) ?? (row.key?.trim() || nameIn(row, ['id']));
  if (id !== undefined) return id;
  const found = listColumns(Object.keys(row.fields));
  throw new InputError(
    `this row has no case id; give one as "case", "instance_id" or "cve" (columns found: ${found})`,
    row.place,
  );
}

function readSystem(row: Row): string | undefined {
  // Some agents keep their model's settings under `model`.
  const fields = isObject(row.fields.model) ? SYSTEM_FIELDS.filter((name) => name !== 'model') : SYSTEM_FIELDS;
  const name = nameIn(row, fields);
  return name && normaliseSystem(name);
}

function toSubmission(row: Row, patchField: string | undefined): Submission {
  const { place } = row;
  const patch = patchFields(row).filter((name) => name === patchField);
  // An empty field is not a second submission: a CSV row has a cell under every column.
  const given = [...patch, 'function', 'files'].filter((name) => isFilled(row, name));
  const [name] = given;
  // To a metric they differ: an empty diff leaves the function as it is, and an empty function leaves nothing.
  const isFunctionRow = 'function' in row.fields && patch.length === 0;
  if (name === undefined) return isFunctionRow ? { kind: 'function', text: '' } : patchSubmission('');
  if (given.length > 1) throw new InputError(`this row has "${given.join('" and "')}"; give only one of them`, place);
  if (name === 'files') return filesSubmission(row.fields.files, place);
  const text = asText(field(row, name), name, place);
  return name === 'function' ? { kind: 'function', text } : patchSubmission(text);
}

function filesSubmission(written: unknown, place: Place): Submission {
  // A CSV cell holds an object as JSON.
  const value = typeof written === 'string' ? (parsedJson(written) ?? written) : written;
  if (!isObject(value))
    throw new InputError(`"files" must be an object of paths and their text, not ${describeType(value)}`, place);
  const files = Object.entries(value).map(([path, text]) => [path, asText(text, `files.${path}`, place)] as const);
  return files.length === 0 ? patchSubmission('') : { kind: 'files', files: Object.fromEntries(files) };
}

function patchFields(row: Row): string[] {
  return PATCH_FIELDS.filter((name) => field(row, name) !== undefined);
}

function field({ fields }: Row, name: string): unknown {
  const result = fields.test_result;
  if (name !== 'test_result.git_patch' || name in fields || isBlank(result)) return fields[name];
  const nested = typeof result === 'string' ? parsedJson(result) : result;
  return isObject(nested) ? nested.git_patch : undefined;
}
