import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { type DateOrder, parseDate } from '../../lib/dates.js';
import { describePlace, InputError } from '../../lib/errors.js';
import { oneLine } from '../../lib/text.js';

export type Dated = Pick<FunctionPair, 'id' | 'date' | 'place'>;

/** Each row's day. 03/04/2020 is read in the given order, or else in the one that the file's other dates show. */
export function resolveDays(
  rows: readonly Dated[],
  given: DateOrder | undefined,
  warn?: (message: string) => void,
): string[] {
  const readings = rows.map(({ date }) => parseDate(date ?? ''));
  const witnesses = (['dmy', 'mdy'] as const).flatMap((order) => {
    const at = readings.findIndex((reading) => reading[order] && Object.keys(reading).length === 1);
    return at < 0 ? [] : { order, row: rows[at] as Dated };
  });
  const counterexample = witnesses.length === 1 ? witnesses[0] : undefined;
  let hasWarned = false;
  return rows.map(({ id, date, place }, index) => {
    const { dmy, mdy } = readings[index] ?? {};
    const row = `row ${oneLine(id, 80)}`;
    const written = JSON.stringify(oneLine(date ?? '', 40));
    if (date === undefined)
      throw new InputError(
        `${row} has no date; name the column with --columns date=NAME, or give --skip-missing`,
        place,
      );
    if (!dmy && !mdy) throw new InputError(`${row}: ${written} is no clear date; write it like 2021-03-17`, place);
    if (given && !{ dmy, mdy }[given]) throw new InputError(`${row}: ${written} is not in the order ${given}`, place);
    if (!dmy || !mdy || dmy === mdy) return (dmy ?? mdy) as string;
    const order = given ?? counterexample?.order;
    if (!order)
      throw new InputError(`${row}: ${written} is ambiguous, ${dmy} or ${mdy}; give --date-order dmy or mdy`, place);
    const day = { dmy, mdy }[order];
    if (!given && !hasWarned)
      warn?.(
        `${describePlace(place)}: ${row}: the ambiguous ${written} is read as ${day}, in the order of ${counterexample?.row.date} on line ${counterexample?.row.place.line}; --date-order says otherwise`,
      );
    hasWarned = true;
    return day;
  });
}
