import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { type DateOrder, parseDate } from '../../lib/dates.js';
import { describePlace, InputError } from '../../lib/errors.js';
import { oneLine } from '../../lib/text.js';

export type Dated = Pick<FunctionPair, 'id' | 'date' | 'place'>;

/** A row, with the day that its date means in each order in which it can be read. */
type DateReading = Dated & { days: ReturnType<typeof parseDate> };

/** Each row's day. 03/04/2020 is read in the given order, or else in the one that the file's other dates show. */
export function resolveDays(
  rows: readonly Dated[],
  given: DateOrder | undefined,
  warn?: (message: string) => void,
): string[] {
  const readings = rows.map((row) => ({ ...row, days: parseDate(row.date ?? '') }));
  const inferred = given ? undefined : inferOrder(readings);
  let hasWarned = false;
  return readings.map((row) => {
    requireDate(row, given);
    const { dmy, mdy } = row.days;
    if (!dmy || !mdy || dmy === mdy) return (dmy ?? mdy) as string;
    if (given) return row.days[given] as string;
    if (!inferred)
      throw new InputError(
        `${nameRow(row)}: ${quoteDate(row)} is ambiguous, ${dmy} or ${mdy}; give --date-order dmy or mdy`,
        row.place,
      );
    const day = row.days[inferred.order] as string;
    if (!hasWarned) warn?.(describeInference(row, day, inferred.example));
    hasWarned = true;
    return day;
  });
}

/** The order that some date can only be read in, unless another can only be read in the other. */
function inferOrder(readings: readonly DateReading[]): { order: DateOrder; example: Dated } | undefined {
  const shown = (['dmy', 'mdy'] as const).flatMap((order) => {
    const example = readings.find(({ days }) => days[order] && Object.keys(days).length === 1);
    return example ? { order, example } : [];
  });
  return shown.length === 1 ? shown[0] : undefined;
}

function requireDate(row: DateReading, order: DateOrder | undefined): void {
  const { date, days, place } = row;
  if (date === undefined)
    throw new InputError(
      `${nameRow(row)} has no date; name the column with --columns date=NAME, or give --skip-missing`,
      place,
    );
  const subject = `${nameRow(row)}: ${quoteDate(row)}`;
  if (!days.dmy && !days.mdy) throw new InputError(`${subject} is no clear date; write it like 2021-03-17`, place);
  if (order && !days[order]) throw new InputError(`${subject} is not in the order ${order}`, place);
}

function describeInference(row: Dated, day: string, example: Dated): string {
  const reading = `the ambiguous ${quoteDate(row)} is read as ${day}`;
  const reason = `in the order of ${example.date} on line ${example.place.line}`;
  return `${describePlace(row.place)}: ${nameRow(row)}: ${reading}, ${reason}; --date-order says otherwise`;
}

function nameRow({ id }: Dated): string {
  return `row ${oneLine(id, 80)}`;
}

function quoteDate({ date = '' }: Dated): string {
  return JSON.stringify(oneLine(date, 40));
}
