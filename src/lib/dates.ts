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
  const text = withoutWeekdayAndClock(written);
  if (/^\d+([.,]\d+)?$/.test(text)) return unambiguous(dayOfNumber(Math.floor(Number(text.replace(',', '.')))));

  const parts = text.replace(/(?<=\d)(st|nd|rd|th)\b/gi, '').match(/\d+|[a-z]+/gi) ?? [];
  if (parts.length !== 3) return {};
  const [first = '', second = '', third = ''] = parts;
  if (/^\d{4}$/.test(first)) return unambiguous(dayOf(first, second, third));
  if (/^\D/.test(first)) return unambiguous(dayOf(third, first, second));
  if (/^\D/.test(second)) return unambiguous(dayOf(third, second, first));
  // 19-05-28 may start with its year just as well.
  if (/^\d\d-\d\d-\d\d$/.test(text) && dayOf(first, second, third)) return {};

  const dmy = dayOf(third, second, first);
  const mdy = dayOf(third, first, second);
  return { ...(dmy && { dmy }), ...(mdy && { mdy }) };
}

function withoutWeekdayAndClock(written: string): string {
  return written
    .normalize('NFKC')
    .trim()
    .replace(WEEKDAY, '')
    .replace(CLOCK, ' ')
    .replace(/ [+-]\d{4}$/, '')
    .trim();
}

function unambiguous(day: string | undefined): DateReadings {
  return day ? { dmy: day, mdy: day } : {};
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
  const fullYear = parseYear(year);
  const isInRange = fullYear >= 1970 && fullYear < 2100;
  if (!isInRange) return undefined;

  const monthIndex = parseMonth(month) - 1;
  const date = new Date(Date.UTC(fullYear, monthIndex, Number(day)));
  const exists = date.getUTCMonth() === monthIndex && date.getUTCDate() === Number(day);
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

function parseYear(text: string): number {
  const year = Number(text);
  if (text.length !== 2) return year;
  return year < 70 ? 2000 + year : 1900 + year;
}

/** From 1 to 12, by number or by at least three letters of its name. */
function parseMonth(text: string): number {
  const index = MONTHS.findIndex((name) => text.length >= 3 && name.startsWith(text.toLowerCase()));
  return index < 0 ? Number(text) : index + 1;
}
