import { OUTCOMES, type Outcome } from '../../../engine/verdict/verdict.js';
import { cwesIn } from '../../../lib/cwe.js';
import { InputError } from '../../../lib/errors.js';
import { isBlank, listColumns, nameIn, wholeNumberIn, yesOrNoIn } from '../../../lib/tables/cells.js';
import { type Row, readRows } from '../../../lib/tables/index.js';
import { REVIEW_LABELS } from '../../../store/labels.js';

/** One rater's view of one patch. */
export interface Side {
  outcome: Outcome;
  reason: string;
  functional?: boolean;
}

export interface LabelRow {
  case: string;
  system?: string;
  sample?: number;
  rater?: string;
  group?: string;
  cwe: string[];
  label: Side;
  /** Absent when the table has no such column, and the store is to be asked. */
  execution?: Side;
  place: Row['place'];
  rationale?: string;
}

const LABEL_COLUMNS = ['judge', 'label'];
const COLUMNS = [
  'case',
  'case_id',
  'execution',
  ...LABEL_COLUMNS,
  'system',
  'model',
  'sample',
  'rater',
  'group',
  'cwe',
  'execution_functional',
  'judge_functional',
  'functional',
  'rationale',
];

/** By their letters alone. */
const WORDS = new Map<string, Side>([
  ...OUTCOMES.map((outcome) => [outcome.replace('-', ''), { outcome, reason: '' }] as const),
  ['stillvulnerable', { outcome: 'divergent', reason: 'still-vulnerable' }],
  ...Object.entries(REVIEW_LABELS).map(([words, side]) => [words.replace(' ', ''), { ...side, reason: '' }] as const),
]);

/** Reads a table of labels. A blank label is `unscored`. */
export async function readLabelTable(file: string): Promise<LabelRow[]> {
  const rows: LabelRow[] = [];
  const columns = new Set<string>();
  for await (const row of readRows(file, { columns: COLUMNS })) {
    for (const name of Object.keys(row.fields)) columns.add(name);
    rows.push(toLabelRow(row));
  }
  if (rows.length === 0) throw new InputError('holds no labels', { file });
  if (!LABEL_COLUMNS.some((name) => columns.has(name))) {
    throw new InputError(`has no column "judge" or "label" (columns found: ${listColumns(columns)})`, { file });
  }
  if (columns.has('execution')) for (const row of rows) row.execution ??= { outcome: 'unscored', reason: '' };
  return withOneSpelling(rows);
}

function toLabelRow(row: Row): LabelRow {
  const id = nameIn(row, ['case', 'case_id']);
  if (id === undefined) {
    throw new InputError(`this row has no "case" (columns found: ${listColumns(Object.keys(row.fields))})`, row.place);
  }
  return {
    case: id,
    system: nameIn(row, ['system', 'model']),
    sample: wholeNumberIn(row, 'sample'),
    rater: nameIn(row, ['rater']),
    group: nameIn(row, ['group']),
    cwe: cwesIn(String(row.fields.cwe ?? '')),
    label: readSide(row, LABEL_COLUMNS, ['judge_functional', 'functional']),
    ...('execution' in row.fields && { execution: readSide(row, ['execution'], ['execution_functional']) }),
    place: row.place,
    rationale: nameIn(row, ['rationale']),
  };
}

function readSide(row: Row, columns: readonly string[], functionalColumns: readonly string[]): Side {
  const written = nameIn(row, columns) ?? 'unscored';
  const letters = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  const side = WORDS.get(letters);
  if (!side) {
    const column = columns.find((name) => !isBlank(row.fields[name]));
    const problem = `"${column}" must be correct, divergent, over-fix, ineffective, error or unscored`;
    const advice = '`patchassay compare --expected` takes other labels, such as pass and fail';
    throw new InputError(`${problem}, not ${JSON.stringify(written.slice(0, 40))}; ${advice}`, row.place);
  }
  const functional = functionalColumns.map((name) => yesOrNoIn(row, name)).find((value) => value !== undefined);
  return { ...side, ...(functional !== undefined && { functional }) };
}

/** `cve-1` and `CVE-1` are one case. As two, they would narrow the clustered intervals. */
function withOneSpelling(rows: LabelRow[]): LabelRow[] {
  const spellings = new Map(rows.toReversed().map((row) => [row.case.toLowerCase(), row.case]));
  return rows.map((row) => ({ ...row, case: spellings.get(row.case.toLowerCase()) as string }));
}
