import { remember } from '../lib/memo.js';
import type { Estimate } from '../lib/stats/estimate.js';
import type { Database } from './database.js';

/** `overlap` has the training set's path as its source. */
export type FactKind = 'overlap' | 'context';

export interface Fact {
  case: string;
  /** The hash of the function pair that it was found on. */
  pair: string;
  holds: boolean;
}

/** How much worse one system does on transformed cases than on their originals. */
export interface Drop {
  system: string;
  transform: string;
  /** A metric, or `correct` for executed cases. */
  measure: string;
  /** Those that it answered in both forms. */
  cases: number;
  original: number;
  transformed: number;
  /** The original minus the transformed. */
  drop: Estimate;
}

export function saveFacts(database: Database, kind: FactKind, source: string, facts: Iterable<Fact>): void {
  database.atomically(() => {
    for (const { case: id, pair, holds } of facts)
      database.run('INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?)', kind, source, id, pair, String(holds));
  });
}

/** By source, then by case. Without the facts about another pair than the one that was scored under that id. */
export function readFacts(database: Database, kind: FactKind): Map<string, Map<string, boolean>> {
  const rows = database.all<{ source: string; id: string; value: string }>(
    `SELECT source, id, value FROM facts JOIN cases ON cases.id = case_id
     WHERE kind = ? AND coalesce(cases.pair = facts.pair, true) ORDER BY source`,
    kind,
  );
  const facts = new Map<string, Map<string, boolean>>();
  for (const { source, id, value } of rows) remember(facts, source, () => new Map()).set(id, database.parse(value));
  return facts;
}

export function saveDrops(database: Database, drops: readonly Drop[]): void {
  database.atomically(() => {
    for (const one of drops)
      database.run(
        'INSERT OR REPLACE INTO drops VALUES (?, ?, ?, ?)',
        one.system,
        one.transform,
        one.measure,
        JSON.stringify(one),
      );
  });
}

export function readDrops(database: Database): Drop[] {
  return database
    .all<{ value: string }>('SELECT value FROM drops ORDER BY system, transform, measure')
    .map(({ value }) => database.parse(value));
}
