import { InputError } from '../../lib/errors.js';
import { listColumns, nameIn } from '../../lib/tables/cells.js';
import { csvText } from '../../lib/tables/csv-text.js';
import { readRows } from '../../lib/tables/index.js';
import { REVIEW_LABELS, type ReviewLabel } from '../../store/labels.js';
import type { Review, ReviewItem } from './review.js';

const COLUMNS = ['id', 'label', 'note', 'case', 'description', 'patch', 'reference'] as const;
/** Excel's limit on a cell is 32,767. */
const MOST_CHARACTERS = 32_000;

export function renderSheet(items: readonly ReviewItem[]): string {
  const cell = (text = ''): string =>
    text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}\n[cut here]` : text;
  return csvText([COLUMNS, ...items.map((item) => COLUMNS.map((column) => cell(item[column])))]);
}

/** By its words or its initials, in any letter case. */
export function reviewLabelNamed(written: string): ReviewLabel | undefined {
  const letters = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
  return (Object.keys(REVIEW_LABELS) as ReviewLabel[]).find((name) =>
    [name.replace(' ', ''), name.replace(/\B\w| /g, '')].includes(letters),
  );
}

/** Rows with a blank label are still to do. */
export async function readSheet(file: string, items: readonly ReviewItem[]): Promise<Parameters<Review['save']>[0]> {
  const ids = new Set(items.map(({ id }) => id));
  const labels = new Map<string, { id: string; label: ReviewLabel; note?: string }>();
  const columns = new Set<string>();
  for await (const row of readRows(file, { columns: COLUMNS })) {
    for (const name of Object.keys(row.fields)) columns.add(name);
    const id = nameIn(row, ['id'])?.toLowerCase() ?? '';
    const written = nameIn(row, ['label']);
    if (written === undefined) continue;
    const label = reviewLabelNamed(written);
    if (!label)
      throw new InputError(
        `"label" must be ${Object.keys(REVIEW_LABELS).join(', ')}, not ${JSON.stringify(written.slice(0, 40))}`,
        row.place,
      );
    if (!ids.has(id))
      throw new InputError(`no passing patch of this store has the id ${JSON.stringify(id.slice(0, 40))}`, row.place);
    if ((labels.get(id)?.label ?? label) !== label)
      throw new InputError(`${id} has another label in an earlier row`, row.place);
    labels.set(id, { id, label, note: nameIn(row, ['note']) });
  }
  if (!columns.has('label'))
    throw new InputError(`has no column "label" (columns found: ${listColumns(columns)})`, { file });
  return [...labels.values()];
}
