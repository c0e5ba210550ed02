const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const UNIT = '(?:[nuµμm]?s|(?:nano|micro|milli|m)?sec(?:ond)?s?|min(?:ute)?s?)';
const DURATION = String.raw`(?:\d{1,9}[hm] ?){0,2}\d{1,20}(?:[.,]\d{1,20})?(?:e-\d+)? ?${UNIT}\b`;

/** Runners add a duration to a name only when the test was slow, so a name with one equals the name without. */
const ADDED_DURATION = new RegExp(
  String.raw` ?[([](?:[a-z]{1,10}[ =:]{1,2})?${DURATION}[)\]]|(?:,? (?:in|took|after|-))? ${DURATION}(?=$| > )`,
  'g',
);

/** What can differ between two runs of one test, from the longest form to the shortest. */
const CHANGING = new RegExp(
  [
    String.raw`(?<![\d.])${DURATION}`,
    String.raw`${WEEKDAY}(?:${MONTH}[ _]{1,2}\d\d?,?|\d\d?[ _]${MONTH})(?:[ _]\d{4})?`,
    String.raw`(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)`,
    String.raw`(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[AP]M)?`,
    // A year, a date without separators, or seconds or milliseconds since 1970.
    String.raw`(?<![\d.])(?:20\d\d(?:[01]\d[0-3]\d)?|[12]\d{9}(?:\d{3}|\.\d{1,9})?)(?!\d)`,
    String.raw`(?<=\b[Ll]ine[ _:]|\.[a-z]{1,4}[:(])\d+(?::\d+)?`,
    String.raw`\b0x[\da-f]{8,16}\b`,
    String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
    String.raw`(?<=/tmp/)[\w.-]+`,
    String.raw`(?<=(?:localhost|127\.0\.0\.1):)\d+`,
  ].join('|'),
  'g',
);

/** The same for two names that differ only in durations, dates, times, line numbers, addresses or temporary names. */
export function stableForm(name: string): string {
  return name.replace(ADDED_DURATION, '').replace(CHANGING, '\0');
}
