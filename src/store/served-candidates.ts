import type { Database } from './database.js';
import type { CandidateName } from './staged-predictions.js';

/** One past the highest that the store has for this system and case. */
export function nextSample(database: Database, { case: id, system }: Omit<CandidateName, 'sample'>): number {
  const query = 'SELECT coalesce(max(sample) + 1, 0) AS sample FROM candidates WHERE system = ? AND case_id = ?';
  return (database.first(query, system, id) as { sample: number }).sample;
}

/** Records that the system is to answer all these cases, unless this run has recorded that. */
export function enterSystem(database: Database, run: number, system: string, caseIds: readonly string[]): void {
  const query = 'SELECT 1 FROM entrants WHERE system = ? AND case_id = ? AND run = ?';
  if (database.first(query, system, caseIds[0] ?? null, run)) return;
  database.run(
    'INSERT OR REPLACE INTO entrants SELECT ?, value, ? FROM json_each(?)',
    system,
    run,
    JSON.stringify(caseIds),
  );
}
