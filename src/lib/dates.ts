export type DateOrder = 'dmy' | 'mdy';

/** The days that a text can mean, as YYYY-MM-DD. Both are the same unless it gives day and month as numbers, first. */
export type DateReadings = Partial<Record<DateOrder, string>>;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const CLOCK =
  /(?:T|,?\s+(?:at\s+)?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:Z|[A-Z]{3,4})?\s*(?:[+-]\d\d:?(?:\d\d)?)?/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const DAY_MILLISECONDS = 86_400_000;
/** Day 0 of a spreadsheet. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

/** The day as written: a clock and its zone are ignored. Empty when the text is no date. */
export function parseDate(written: string): DateReadings {
  const text = written
    .normalize('NFKC')
    .trim()
    .replace(WEEKDAY, '')
    .replace(CLOCK, ' ')
    .replace(/ [+-]\d{4}$/, '')
    .trim();
  const both = (day: string | undefined): DateReadings => (day ? { dmy: day, mdy: day } : {});
  if (/^\d+([.,]\d+)?$/.test(text)) return both(dayOfNumber(Math.floor(Number(text.replace(',', '.')))));
  const parts = text.replace(/(?<=\d)(st|nd|rd|th)\b/gi, '').match(/\d+|[a-z]+/gi) ?? [];
  const [first = '', second = '', third = ''] = parts;
  if (parts.length !== 3) return {};
  if (first.length === 4 && /^\d/.test(first)) return both(dayOf(first, second, third));
  if (/^\D/.test(first)) return both(dayOf(third, first, second));
  if (/^\D/.test(second)) return both(dayOf(third, second, first));
  // 19-05-28 may start with its year just as well.
  if (/^\d\d-\d\d-\d\d$/.test(text) && dayOf(first, second, third)) return {};
  const dmy = dayOf(third, second, first);
  const mdy = dayOf(third, first, second);
  return { ...(dmy && { dmy }), ...(mdy && { mdy }) };
}

/** Undefined for a text that can mean two days, or none. */
export function certainDay(written: string | undefined): string | undefined {
  const { dmy, mdy } = parseDate(written ?? '');
  return dmy && mdy && dmy !== mdy ? undefined : (dmy ?? mdy);
}

/** 20210317, a spreadsheet's day number, or seconds or milliseconds since 1970. */
function dayOfNumber(number: number): string | undefined {
  const digits = String(number);
  if (digits.length === 8) return dayOf(digits.slice(0, 4), digits.slice(4, 6), digits.slice(6));
  const time = {
    5: number >= 25_569 && number < 73_051 ? SERIAL_EPOCH + number * DAY_MILLISECONDS : undefined,
    9: number * 1000,
    10: number * 1000,
    12: number,
    13: number,
  }[digits.length];
  return time === undefined ? undefined : new Date(time).toISOString().slice(0, 10);
}

function dayOf(year: string, month: string, day: string): string | undefined {
  const named = MONTHS.findIndex((name) => month.length >= 3 && name.startsWith(month.toLowerCase())) + 1;
  const fullYear = year.length === 2 ? Number(year) + (Number(year) < 70 ? 2000 : 1900) : Number(year);
  const ofMonth = Number(day);
  const ofYear = named || Number(month);
  const date = new Date(Date.UTC(fullYear, ofYear - 1, ofMonth));
  const exists = date.getUTCMonth() === ofYear - 1 && date.getUTCDate() === ofMonth;
  return exists && fullYear >= 1970 && fullYear < 2100 ? date.toISOString().slice(0, 10) : undefined;
}
