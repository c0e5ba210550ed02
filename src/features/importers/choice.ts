import { folderNameOf } from '../../inputs/cases/write.js';
import { InputError } from '../../lib/errors.js';
import { byText } from '../../lib/groups.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { rankOf } from '../../lib/stats/rank.js';
import type { Entry } from './importer.js';

export interface ChoiceOptions {
  /** Only the cases with these ids. */
  cases?: readonly string[];
  /** Only this many cases, drawn at random. */
  draw?: number;
  seed?: number;
}

export function idOf(entry: Entry): string {
  return 'draft' in entry ? entry.draft.id : entry.id;
}

/** They keep the benchmark's order. */
export function chooseEntries(entries: readonly Entry[], { cases, draw, seed }: ChoiceOptions): Entry[] {
  const isNamed = (entry: Entry, id: string): boolean => idOf(entry).toLowerCase() === id.toLowerCase();
  const unknown = cases?.find((id) => !entries.some((entry) => isNamed(entry, id)));
  if (unknown !== undefined) throw new InputError(`--case: the benchmark has no case ${unknown}`);
  const named = entries.filter((entry) => cases?.some((id) => isNamed(entry, id)) ?? true);
  return skipRepeats(drawn(named, idOf, { count: draw, seed }));
}

/** A larger draw with the same seed holds the smaller one. */
export function drawn<T>(
  items: readonly T[],
  nameOf: (item: T) => string,
  { count, seed = DEFAULT_SEED }: { count?: number; seed?: number },
): T[] {
  const ranked = items
    .map((item) => ({ item, rank: rankOf(seed, nameOf(item)) }))
    .sort((a, b) => byText(a.rank, b.rank));
  const chosen = new Set(ranked.slice(0, count).map(({ item }) => item));
  return items.filter((item) => chosen.has(item));
}

function skipRepeats(entries: readonly Entry[]): Entry[] {
  const folders = new Set<string>();
  return entries.map((entry) => {
    if ('skipped' in entry) return entry;
    const folder = folderNameOf(idOf(entry)).toLowerCase();
    if (folders.has(folder)) return { id: idOf(entry), skipped: 'an earlier row has the same id' };
    folders.add(folder);
    return entry;
  });
}
