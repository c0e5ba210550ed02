import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { withCorpusFiles } from '../../inputs/corpora/write.js';
import { certainDay, type DateOrder } from '../../lib/dates.js';
import { InputError } from '../../lib/errors.js';
import { byText, countWhere, groupBy } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { counted, oneLine } from '../../lib/text.js';
import { rankOf } from './rank.js';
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

/**
 * Splits a corpus so that no commit, CVE or duplicate function is on two sides, nor with `by: 'project'` a project.
 *
 * @example
 * await splitCorpus('bigvul.csv', { by: 'date', at: '2018-01-01', out: 'split' });
 */
export async function splitCorpus(corpus: string, options: SplitOptions): Promise<SplitPart[]> {
  const { by, test = 0.2, validation = 0, seed = DEFAULT_SEED } = options;
  if (!SPLIT_KEYS.includes(by)) throw new InputError(`--by must be one of ${SPLIT_KEYS.join(', ')}`);
  if (!(test > 0 && validation >= 0 && test + validation < 1))
    throw new InputError('--test and --validation are shares such as 0.2, and must leave some rows for training');
  const firstDay = certainDay(options.at);
  if (options.at !== undefined && (by !== 'date' || !firstDay))
    throw new InputError('--at goes with --by date, and takes a day such as 2021-03-17');
  const names = (['train', 'validation', 'test'] as const).filter((part) => part !== 'validation' || validation > 0);
  const files = names.map((part) => join(options.out, `${part}.jsonl`));
  const stale = join(options.out, 'validation.jsonl');
  if (validation === 0 && existsSync(stale))
    throw new InputError('is of an earlier split, and would overlap with this one; remove it, or name another folder', {
      file: stale,
    });
  const rows = rereadable(corpus, options);

  return withCorpusFiles(files, [corpus], async (writers) => {
    const members = await readMembers(rows(), options);
    const keyOf = (group: Member[]): string => group.map(({ id, day }) => day ?? rankOf(seed, id)).sort()[0] as string;
    // One day is not cut in two.
    const units = [...groupBy(groupByTies(members), keyOf)]
      .sort(([a], [b]) => byText(a, b))
      .map(([key, groups]) => ({ key, members: groups.flat() }));
    const take = (share: number): Member[] => takeShare(units, share * members.length, by !== 'date');
    const later = firstDay ? units.splice(countWhere(units, ({ key }) => key < firstDay)) : undefined;
    const tested = later?.flatMap((unit) => unit.members) ?? take(test);
    const validated = validation > 0 ? [take(validation)] : [];
    const parts = [units.flatMap((unit) => unit.members), ...validated, tested];
    const empty = names.find((_name, index) => parts[index]?.length === 0);
    if (empty)
      throw new InputError(
        `this split leaves no row for ${empty}, since rows of one ${by === 'date' ? 'day' : by}, commit, CVE or function stay together`,
        { file: corpus },
      );

    const places = new Map(parts.flatMap((part, index) => part.map(({ id, day }) => [id, { index, day }] as const)));
    for await (const pair of rows()) {
      const { index = -1, day } = places.get(pair.id) ?? {};
      writers[index]?.(pair, day ? { date: day } : {});
    }
    const spans = parts.map((part) => part.flatMap(({ day }) => day ?? []).sort());
    const late = countWhere(spans[0] ?? [], (day) => day > (spans[1]?.[0] ?? ''));
    if (late > 0)
      options.onWarning?.(
        `${counted(late, 'later row')} went to train, with an earlier row of the same commit, CVE or function`,
      );
    return names.map((part, index) => ({
      part,
      file: files[index] as string,
      rows: parts[index]?.length ?? 0,
      ...(by === 'date' && { from: spans[index]?.[0], to: spans[index]?.at(-1) }),
    }));
  });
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
  return `project ${project
    .toLowerCase()
    .replace(/(\.git)?\/*$/, '')
    .split('/')
    .at(-1)}`;
}

/** The rows that ties join, directly or through other rows. */
function groupByTies(members: readonly Member[]): Member[][] {
  const parents = members.map((_member, index) => index);
  const rootOf = (index: number): number => {
    let at = index;
    while (parents[at] !== at) at = parents[at] = parents[parents[at] as number] as number;
    return at;
  };
  const holders = new Map<string, number>();
  for (const [index, { ties }] of members.entries())
    for (const tie of ties) parents[rootOf(index)] = rootOf(remember(holders, tie, () => index));
  return [...groupBy(members.keys(), rootOf).values()].map((group) => group.map((index) => members[index] as Member));
}

/** Removes units from the end, while that comes closer to the wanted number of rows. */
function takeShare(units: { members: Member[] }[], wanted: number, maySkip: boolean): Member[] {
  const taken: Member[][] = [];
  for (let [at, rows] = [units.length - 1, 0]; at >= 0 && units.length > 1 && rows < wanted; at--) {
    const { members } = units[at] as (typeof units)[number];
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
