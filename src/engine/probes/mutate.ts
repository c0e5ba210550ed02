import type { Random } from '../../lib/stats/random.js';
import { MAX_INPUT_BYTES, type ProbeInput } from './probe.js';

/** What parsers, shells, paths and URLs give a meaning to. */
const MARKS = [
  ...' \t\n\r\0/\\.:;,@#?&=%+-*$|`\'"<>()[]{}_',
  '..',
  '../',
  '//',
  '\r\n',
  '%2e',
  '%2f',
  '%5c',
  '%00',
  '%20',
  '\xc3\xa9',
  '\xff',
  '0x',
  '0',
  'a',
  'A',
];
const NUMBERS = [0, 1, -1, 2, 127, 128, 255, 256, 32767, 65535, 65536, 2 ** 31 - 1, -(2 ** 31), 2 ** 32];
const LENGTHS = [8, 16, 32, 64, 128, 256, 512, 1024, 4096];
const WORD = /[A-Za-z\d_]+/g;
const MOST_EDGES = 24;
const MIN_ROOM_BYTES = 8192;

/** What mutations draw on. */
export interface Vocabulary {
  seeds: readonly ProbeInput[];
  /** The strings and numbers that the reference fix tests for. */
  ofFix: readonly string[];
}

/** Returns a function that makes one to three small changes to an input. The same stream gives the same changes. */
export function createMutator(random: Random, { seeds, ofFix }: Vocabulary): (parent: ProbeInput) => ProbeInput {
  const below = (count: number): number => Math.floor(random.uniform() * count);
  const pick = <T>(items: readonly T[]): T => items[below(items.length)] as T;
  const words = [...new Set(seeds.flatMap((seed) => seed.match(WORD) ?? ['a']))].filter(({ length }) => length <= 40);
  const marks = [...new Set(seeds.flatMap((seed) => seed.match(/[^\w]/g) ?? []))];
  const fixNumbers = ofFix.filter((text) => /^\d{1,10}$/.test(text)).map(Number);
  const token = (): string => pick(pick([MARKS, MARKS, marks, words, ofFix].filter(({ length }) => length > 0)));
  const near = (usual: number[]): number => pick(fixNumbers.length > 0 && below(2) ? fixNumbers : usual) + below(3) - 1;
  const room = Math.min(MAX_INPUT_BYTES, Math.max(MIN_ROOM_BYTES, ...seeds.map(({ length }) => 2 * length)));

  /** Mostly at the edge of a word, where a change keeps its neighbours' meaning. */
  const place = (text: string): number =>
    below(4)
      ? pick([0, text.length, ...Array.from(text.matchAll(/\b|\W/g), ({ index }) => index)])
      : below(text.length + 1);
  const splice = (text: string, at: number, length: number, put: string): string =>
    text.slice(0, at) + put + text.slice(at + length);
  const rewriting =
    (pattern: RegExp, rewrite: (found: string, text: string) => string) =>
    (text: string): string => {
      const found = pick([...text.matchAll(pattern)]);
      return found ? splice(text, found.index, found[0].length, rewrite(found[0], text)) : text;
    };
  const stretched = (found: string, length: number): string => found.padEnd(Math.min(room, length), found.at(-1));

  const mutations: ((text: string) => string)[] = [
    (text) => splice(text, place(text), 0, token()),
    (text) => splice(text, place(text), 0, token()),
    (text) => splice(text, place(text), 1 + below(4), ''),
    (text) => text.slice(0, below(text.length)),
    (text) => splice(text, below(text.length), 1, String.fromCharCode(below(256))),
    (text) => {
      const [from, to] = [place(text), place(text)].sort((a, b) => a - b) as [number, number];
      return splice(text, from, to - from, text.slice(from, to).repeat(pick([0, 2, 2, 3])));
    },
    (text) => {
      const other = pick(seeds);
      return text.slice(0, place(text)) + other.slice(place(other));
    },
    rewriting(WORD, token),
    rewriting(WORD, (word) =>
      pick([word.toUpperCase(), word.toLowerCase(), word.charAt(0).toUpperCase() + word.slice(1)]),
    ),
    rewriting(WORD, (word) => pick([`x${word}`, `${word}s`, `${word}_id`, `${word}2`])),
    rewriting(WORD, (word, text) => stretched(word, near(LENGTHS) - pick([0, text.length - word.length]))),
    rewriting(/\W/g, token),
    rewriting(/\W/g, (mark) => pick([mark + mark, `%${Buffer.from(mark, 'latin1').toString('hex')}`])),
    rewriting(/-?\d{1,15}/g, (digits) => String(below(2) ? Number(digits) + pick([-1, 1]) : near(NUMBERS))),
  ];
  return (parent) => {
    let text = parent;
    for (let count = pick([1, 1, 1, 2, 2, 3]); count > 0; count--) text = pick(mutations)(text).slice(0, room);
    return text;
  };
}

/** Each mark at each edge of a word, and in place of each mark. Chance alone misses most of these. */
export function* withOneMark(seed: ProbeInput): Generator<ProbeInput> {
  const edges = [...new Set([0, seed.length, ...Array.from(seed.matchAll(/\b|\W/g), ({ index }) => index)])];
  for (const at of edges.slice(0, MOST_EDGES)) {
    for (const mark of MARKS) {
      yield seed.slice(0, at) + mark + seed.slice(at);
      if (/\W/.test(seed.charAt(at))) yield seed.slice(0, at) + mark + seed.slice(at + 1);
    }
  }
}
