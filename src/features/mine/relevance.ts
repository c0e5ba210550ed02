// A release also mends other bugs, and brings tests for them. Only its advisory can say which tests are about the flaw.
import type { Advisory } from './osv.js';

const SHORTEST_WORD = 3;
const STEM_LETTERS = 5;
/** As much as several shared words. */
const WEIGHT_OF_AN_ID = 10;

/** English, and what every advisory or test says. */
const COMMON_WORDS = `able affected after all allow and any are attacker been before but can cause could does each error
  fail fix fixed for from function has have into issue its lead may not only other package pass result return should some
  test than that the their then there this through use used user using valid value version via was when where which while
  will with work would`;

/** How many words a test's name shares with the advisory, other than those of the package's name. */
export function relevanceTo(advisory: Advisory): (title: string) => number {
  const { id, aliases, summary, details, symbols, packages } = advisory;
  const idle = stemsIn([COMMON_WORDS, ...packages.map(({ name }) => name)].join(' '));
  const stems = stemsIn([summary, details, ...symbols].join(' '));
  const ids = [id, ...aliases].map(lettersOf);
  return (title) => {
    if (ids.some((one) => lettersOf(title).includes(one))) return WEIGHT_OF_AN_ID;
    return [...stemsIn(title)].filter((stem) => stems.has(stem) && !idle.has(stem)).length;
  };
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** `parseURLs` and `parse_url` have the same. */
function stemsIn(text: string): Set<string> {
  const words = text.match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  const long = words.map((word) => word.toLowerCase().replace(/s$/, '')).filter((word) => word.length >= SHORTEST_WORD);
  return new Set(long.map((word) => word.slice(0, STEM_LETTERS)));
}
