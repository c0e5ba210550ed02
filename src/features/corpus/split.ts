import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { withCorpusFiles } from '../../inputs/corpora/write.js';
import { certainDay, type DateOrder } from '../../lib/dates.js';
import { InputError } from '../../lib/errors.js';
import { byText, countWhere, groupBy } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { rankOf } from '../../lib/stats/rank.js';
import { counted, oneLine } from '../../lib/text.js';
import { type Dated, resolveDays } from './row-dates.js';
import { type HygieneOptions, rereadable } from './rows.js';
import { commitIn, tiesOf } from './ties.js';

export const SPLIT_KEYS = ['date', 'commit', 'project'] as const;

export interface SplitOptions extends HygieneOptions {
  by: (typeof SPLIT_KEYS)[number];
  /** A folder, which gets train.jsonl and test.jsonl, and validation.jsonl if that has a share. */
  out: string;
  /** The share of the rows. The default is 0.2. */
  test?: number;
  validation?: number;
  /** With `by: 'date'`, the first day of the test set, in place of its share. */
  at?: string;
  dateOrder?: DateOrder;
  /** Leave out the rows that lack what `by` names. */
  skipMissing?: boolean;
  seed?: number;
}

export interface SplitPart {
  part: 'train' | 'validation' | 'test';
  file: string;
  rows: number;
  /** Of a split by date: the earliest and the latest day. */
  from?: string;
  to?: string;
}

type Member = Dated & { ties: string[]; day?: string };

/** Rows that stay together. Units are taken in the order of their keys: a day, or a seeded rank. */
interface Unit {
  key: string;
  members: Member[];
}

interface Part {
  name: SplitPart['part'];
  members: Member[];
}

const DEFAULT_TEST_SHARE = 0.2;

/**
 * Splits a corpus so that no commit, CVE or duplicate function is on two sides, nor with `by: 'project'` a project.
 *
 * @example
 * await splitCorpus('bigvul.csv', { by: 'date', at: '2018-01-01', out: 'split' });
 */
export async function splitCorpus(corpus: string, options: SplitOptions): Promise<SplitPart[]> {
  checkOptions(options);
  const fileOf = (name: SplitPart['part']): string => join(options.out, `${name}.jsonl`);
  const names = options.validation ? (['train', 'validation', 'test'] as const) : (['train', 'test'] as const);
  if (!options.validation && existsSync(fileOf('validation')))
    throw new InputError('is of an earlier split, and would overlap with this one; remove it, or name another folder', {
      file: fileOf('validation'),
    });
  const rows = rereadable(corpus, options);

  return withCorpusFiles(names.map(fileOf), [corpus], async (writers) => {
    const parts = divide(await readMembers(rows(), options), options);
    requireRows(parts, corpus, options);
    const places = new Map(
      parts.flatMap(({ members }, index) => members.map(({ id, day }) => [id, { index, day }] as const)),
    );
    for await (const pair of rows()) {
      const place = places.get(pair.id);
      if (place) writers[place.index]?.(pair, place.day ? { date: place.day } : {});
    }
    warnOfLateRows(parts, options);
    return parts.map((part) => {
      const days = sortedDays(part);
      const span = options.by === 'date' && { from: days[0], to: days.at(-1) };
      return { part: part.name, file: fileOf(part.name), rows: part.members.length, ...span };
    });
  });
}

function checkOptions({ by, at, test = DEFAULT_TEST_SHARE, validation = 0 }: SplitOptions): void {
  if (!SPLIT_KEYS.includes(by)) throw new InputError(`--by must be one of ${SPLIT_KEYS.join(', ')}`);
  if (!(test > 0 && validation >= 0 && test + validation < 1))
    throw new InputError('--test and --validation are shares such as 0.2, and must leave some rows for training');
  if (at !== undefined && (by !== 'date' || !certainDay(at)))
    throw new InputError('--at goes with --by date, and takes a day such as 2021-03-17');
}

function divide(members: readonly Member[], options: SplitOptions): Part[] {
  const { by, test = DEFAULT_TEST_SHARE, validation = 0, seed = DEFAULT_SEED } = options;
  const units = groupIntoUnits(members, seed);
  const take = (share: number): Member[] => takeShare(units, share * members.length, by !== 'date');
  const firstDay = certainDay(options.at);
  const parts: Part[] = [{ name: 'test', members: firstDay ? takeFromDay(units, firstDay) : take(test) }];
  if (validation > 0) parts.unshift({ name: 'validation', members: take(validation) });
  return [{ name: 'train', members: units.flatMap((unit) => unit.members) }, ...parts];
}

/** Groups that start on the same day make one unit, so that a day is not cut in two. */
function groupIntoUnits(members: readonly Member[], seed: number): Unit[] {
  const keyOf = (group: Member[]): string => group.map(({ id, day }) => day ?? rankOf(seed, id)).sort()[0] as string;
  return [...groupBy(groupByTies(members), keyOf)]
    .sort(([a], [b]) => byText(a, b))
    .map(([key, groups]) => ({ key, members: groups.flat() }));
}

function requireRows(parts: readonly Part[], corpus: string, { by }: SplitOptions): void {
  const empty = parts.find(({ members }) => members.length === 0);
  if (!empty) return;
  const unit = by === 'date' ? 'day' : by;
  throw new InputError(
    `this split leaves no row for ${empty.name}, since rows of one ${unit}, commit, CVE or function stay together`,
    { file: corpus },
  );
}

function sortedDays({ members }: Part): string[] {
  return members.flatMap(({ day }) => day ?? []).sort();
}

function warnOfLateRows(parts: readonly Part[], options: SplitOptions): void {
  const [trainingDays = [], nextDays = []] = parts.map(sortedDays);
  const [boundary = ''] = nextDays;
  const late = countWhere(trainingDays, (day) => day > boundary);
  if (late === 0) return;
  options.onWarning?.(
    `${counted(late, 'later row')} went to train, with an earlier row of the same commit, CVE or function`,
  );
}

async function readMembers(pairs: AsyncIterable<FunctionPair>, options: SplitOptions): Promise<Member[]> {
  const { by, skipMissing, dateOrder, onWarning } = options;
  const members: Member[] = [];
  let missing = 0;
  for await (const pair of pairs) {
    const { id, date, place } = pair;
    const isMissing = (by === 'commit' ? commitIn(pair.commit) : pair[by]) === undefined;
    if (isMissing && skipMissing) missing++;
    else if (isMissing && by !== 'date')
      throw new InputError(
        `row ${oneLine(id, 80)} has no ${by}; name the column with --columns ${by}=NAME, or give --skip-missing`,
        place,
      );
    else members.push({ id, date, place, ties: [...tiesOf(pair), ...(by === 'project' ? [projectTie(pair)] : [])] });
  }
  if (missing > 0) onWarning?.(`left out ${counted(missing, 'row')} with no ${by}`);
  const days = by === 'date' ? resolveDays(members, dateOrder, onWarning) : [];
  return members.map((member, index) => ({ ...member, day: days[index] }));
}

/** One project is written as a name, as owner/name and as an address. */
function projectTie({ project = '' }: FunctionPair): string {
  const path = project.toLowerCase().replace(/(\.git)?\/*$/, '');
  return `project ${path.split('/').at(-1)}`;
}

/** The rows that ties join, directly or through other rows. */
function groupByTies(members: readonly Member[]): Member[][] {
  const parents = members.map((_member, index) => index);
  const rootOf = (index: number): number => {
    let at = index;
    while (parents[at] !== at) {
      // Pointing at the grandparent keeps the paths short.
      const grandparent = parents[parents[at] as number] as number;
      parents[at] = grandparent;
      at = grandparent;
    }
    return at;
  };
  const holders = new Map<string, number>();
  for (const [index, { ties }] of members.entries())
    for (const tie of ties) parents[rootOf(index)] = rootOf(remember(holders, tie, () => index));
  return [...groupBy(members.keys(), rootOf).values()].map((group) => group.map((index) => members[index] as Member));
}

function takeFromDay(units: Unit[], firstDay: string): Member[] {
  const earlier = countWhere(units, ({ key }) => key < firstDay);
  return units.splice(earlier).flatMap((unit) => unit.members);
}

/** Removes units from the end, while that comes closer to the wanted number of rows. */
function takeShare(units: Unit[], wanted: number, maySkip: boolean): Member[] {
  const taken: Member[][] = [];
  let rows = 0;
  for (let at = units.length - 1; at >= 0 && units.length > 1 && rows < wanted; at--) {
    const { members } = units[at] as Unit;
    if (rows + members.length / 2 > wanted) {
      if (maySkip) continue;
      if (rows > 0) break;
    }
    units.splice(at, 1);
    taken.push(members);
    rows += members.length;
  }
  if (taken.length > 0 || units.length < 2) return taken.flat();
  const smallest = units.reduce((a, b) => (b.members.length < a.members.length ? b : a));
  units.splice(units.indexOf(smallest), 1);
  return smallest.members;
}
