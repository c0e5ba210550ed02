import type { Database } from './database.js';
import type { CandidateName } from './staged-predictions.js';

/** One kind of evidence besides execution. `Value` is what is stored, as JSON. */
export interface SignalKind<Value> {
  readonly name: string;
  readonly value?: Value;
}

export interface Signal<Value> extends CandidateName {
  /** What made it, such as a judge's name. */
  source: string;
  value: Value;
}

const PAGE_ROWS = 2000;

/** Does nothing if the candidate's name has been given to another patch meanwhile. */
export function saveSignal<Value>(
  database: Database,
  kind: SignalKind<Value>,
  candidate: CandidateName & { submissionHash: string },
  source: string,
  value: Value,
): void {
  database.run(
    `INSERT OR REPLACE INTO signals SELECT ?, ?, id, ? FROM candidates
     WHERE system = ? AND case_id = ? AND sample = ? AND submission = ?`,
    kind.name,
    source,
    JSON.stringify(value),
    candidate.system,
    candidate.case,
    candidate.sample,
    candidate.submissionHash,
  );
}

export function findSignal<Value>(
  database: Database,
  kind: SignalKind<Value>,
  candidate: CandidateName,
  source: string,
): Value | undefined {
  const row = database.first<{ value: string }>(
    `SELECT value FROM candidates JOIN signals ON candidate = candidates.id
     WHERE kind = ? AND source = ? AND system = ? AND case_id = ? AND sample = ?`,
    kind.name,
    source,
    candidate.system,
    candidate.case,
    candidate.sample,
  );
  return row && database.parse(row.value);
}

/** In the order in which the candidates were handed in. */
export function* readSignals<Value>(
  database: Database,
  kind: SignalKind<Value>,
  systemPrefix = '',
): Generator<Signal<Value>> {
  for (let last = { id: 0, source: '' }; ; ) {
    const rows = database.all<{ json: string }>(
      `SELECT json_array(candidate, source, case_id, system, sample, json(value)) AS json
       FROM signals JOIN candidates ON candidates.id = candidate
       WHERE kind = ? AND instr(system, ?) = 1 AND (candidate, source) > (?, ?) ORDER BY candidate, source LIMIT ${PAGE_ROWS}`,
      kind.name,
      systemPrefix,
      last.id,
      last.source,
    );
    if (rows.length === 0) return;
    for (const { json } of rows) {
      const [id, source, caseId, system, sample, value] = database.parse(json);
      last = { id, source };
      yield { case: caseId, system, sample, source, value };
    }
  }
}

/** By system, the cases on which it has such a signal. */
export function casesWithSignal(database: Database, kind: SignalKind<unknown>): Map<string, string[]> {
  const rows = database.all<{ system: string; cases: string }>(
    `SELECT system, json_group_array(DISTINCT case_id) AS cases FROM signals JOIN candidates ON candidates.id = candidate
     WHERE kind = ? GROUP BY system`,
    kind.name,
  );
  return new Map(rows.map(({ system, cases }) => [system, database.parse(cases)]));
}

/** One text for a candidate's three names. */
export function candidateKey({ case: id, system, sample }: CandidateName): string {
  return `${sample}\0${system}\0${id}`;
}
