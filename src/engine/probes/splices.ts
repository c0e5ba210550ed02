// Puts a candidate's own literals into the seeds, where its new branches may meet them.
import { distinct, distinctInTurn, inTurn } from '../../lib/groups.js';
import { DEFAULT_SEED, seededRandom, shuffleInPlace } from '../../lib/stats/random.js';
import type { Literals } from './literals.js';
import type { ProbeInput } from './probe.js';

export interface Spliced {
  /** With a literal in them. */
  worded: ProbeInput[];
  /** Of a length that the candidate names. */
  stretched: ProbeInput[];
}

interface Place {
  before: string;
  found: string;
  after: string;
}

interface Seed {
  whole: ProbeInput;
  words: Place[];
  marks: Place[];
  digits: Place[];
}

const MOST_OF_A_KIND = 60;
const MOST_SEEDS = 40;
const MOST_PLACES = 16;
const MAX_SEED_BYTES = 8192;
const MAX_STRETCHED_BYTES = 70_000;
const SPLICES = { string: 150, number: 12, word: 24 };
/** Of the inputs, the most that one kind of literal takes from the strings. */
const MINOR_SHARE = 1 / 6;

/** At most `size` inputs. `seeds` come in the order in which they should be used. */
export function splice(literals: Literals, seeds: readonly ProbeInput[], size: number): Spliced {
  const random = seededRandom(DEFAULT_SEED);
  const usable = seeds
    .filter(({ length }) => length <= MAX_SEED_BYTES)
    .slice(0, MOST_SEEDS)
    .map(withPlaces);
  const spread = (make: (seed: Seed) => ProbeInput[], most: number): ProbeInput[] => {
    const bySeed = usable.map(make);
    for (const inputs of bySeed) shuffleInPlace(random, inputs);
    return distinctInTurn(bySeed, most);
  };
  const ofText = (text: string, most: number): ProbeInput[] =>
    [
      text,
      ...inTurn([spread((seed) => inPlaceOfWords(seed, text), most), spread((seed) => beside(seed, text), most)]),
    ].slice(0, most);
  const ofEach = <T>(items: readonly T[], make: (item: T) => ProbeInput[]): ProbeInput[] =>
    distinct(inTurn(items.slice(0, MOST_OF_A_KIND).map(make)));

  const minor = Math.ceil(size * MINOR_SHARE);
  const stretched = ofEach(literals.numbers, (number) => spread((seed) => ofLength(seed, number), SPLICES.number));
  const numbered = ofEach(literals.numbers, (number) => spread((seed) => withNumber(seed, number), SPLICES.number));
  const strings = ofEach(literals.strings, (text) => ofText(text, SPLICES.string));
  const words = ofEach(literals.words, (text) => ofText(text, SPLICES.word));
  const kept = stretched.slice(0, minor);
  const worded = distinct([...numbered.slice(0, minor), ...words.slice(0, minor), ...strings, ...words]);
  return { worded: worded.slice(0, size - kept.length), stretched: kept };
}

function withPlaces(whole: ProbeInput): Seed {
  return { whole, words: placesOf(whole, /\w+/g), marks: placesOf(whole, /\W/g), digits: placesOf(whole, /\d+/g) };
}

function placesOf(seed: ProbeInput, pattern: RegExp): Place[] {
  const all = [...seed.matchAll(pattern)];
  const step = Math.ceil(all.length / MOST_PLACES);
  return all
    .filter((_match, rank) => rank % step === 0)
    .map(({ 0: found, index }) => ({ before: seed.slice(0, index), found, after: seed.slice(index + found.length) }));
}

function inPlaceOfWords({ words }: Seed, text: string): ProbeInput[] {
  return words.map(({ before, after }) => before + text + after);
}

/** Leaves what makes the seed an attack whole, so that a word that switches a check off shows. */
function beside({ whole, marks: atMarks }: Seed, text: string): ProbeInput[] {
  const marks = distinct(atMarks.map(({ found }) => found)).slice(0, 2);
  return [
    ...['', ...marks].flatMap((mark) => [text + mark + whole, whole + mark + text]),
    ...atMarks.map(({ before, found, after }) => before + found + text + found + after),
    ...atMarks.map(({ before, found, after }) => before + text + found + after),
  ];
}

function withNumber({ whole, digits }: Seed, number: number): ProbeInput[] {
  const inPlace = digits.flatMap(({ before, after }) => around(number).map((near) => before + near + after));
  const asByte = number < 256 ? [whole + String.fromCharCode(number), String.fromCharCode(number) + whole] : [];
  return [...inPlace, ...asByte];
}

function ofLength({ words }: Seed, number: number): ProbeInput[] {
  const last = words.at(-1);
  if (!last || number > MAX_STRETCHED_BYTES) return [];
  const { before, found, after } = last;
  const lengths = around(number).flatMap((length) => [length, length - before.length - after.length]);
  return lengths
    .filter((length) => length > 0)
    .map((length) => before + found.padEnd(length, found.at(-1)).slice(0, length) + after);
}

function around(number: number): number[] {
  return [number, number + 1, number - 1];
}
