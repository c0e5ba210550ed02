import { gunzipSync, gzipSync } from 'node:zlib';
import type { Prediction, Submission } from '../inputs/predictions/prediction.js';
import { groupBy } from '../lib/groups.js';
import { sha256 } from '../lib/hash.js';
import { getBlob, putBlob } from './blobs.js';
import type { Database } from './database.js';

export interface CandidateName {
  case: string;
  system: string;
  sample: number;
}

export interface StagedPrediction extends CandidateName {
  submission: Submission;
  submissionHash: string;
}

export interface PlacedPrediction extends StagedPrediction {
  /** From 0, in the order of the input. */
  position: number;
}

const REPLACING = `ON CONFLICT DO UPDATE SET submission = excluded.submission,
  case_digest = NULL, diff = NULL, remarks = NULL, evidence = NULL, logs = NULL WHERE submission != excluded.submission`;
const PAGE_ROWS = 5000;
const FAST = { level: 1, memLevel: 4, chunkSize: 2048 };

/** One run's predictions. They wait in a temporary table, so that bad input changes nothing and memory stays flat. */
export class StagedPredictions {
  private constructor(private readonly database: Database) {}

  static async read(database: Database, predictions: AsyncIterable<Prediction>): Promise<StagedPredictions> {
    database.script(
      `PRAGMA temp_store = FILE;
       DROP TABLE IF EXISTS temp.intake;
       CREATE TEMP TABLE intake (position INTEGER PRIMARY KEY, system, case_id, sample, submission, gzipped)`,
    );
    await database.temporarily(async () => {
      for await (const { system, case: id, sample, submission } of predictions) {
        const text = JSON.stringify(submission);
        database.run(
          'INSERT INTO intake VALUES (NULL, ?, ?, ?, ?, ?)',
          system,
          id,
          sample,
          sha256(text),
          gzipSync(text, FAST),
        );
      }
    });
    return new StagedPredictions(database);
  }

  count(): number {
    return (this.database.first('SELECT count(*) AS count FROM intake') as { count: number }).count;
  }

  caseIds(): Set<string> {
    return new Set(
      this.database
        .all<{ id: string }>('SELECT case_id AS id FROM intake GROUP BY case_id ORDER BY min(position)')
        .map(({ id }) => id),
    );
  }

  /** The stored candidates that have the name of one of these, and another patch. */
  replacements(): CandidateName[] {
    return this.database.all(
      `SELECT case_id AS "case", system, sample FROM intake JOIN candidates USING (system, case_id, sample)
       WHERE intake.submission != candidates.submission ORDER BY position`,
    );
  }

  /** Records every candidate at once, so that those which an interrupted run did not reach are counted as unscored. */
  enter(run: number, caseIds: readonly string[]): void {
    const { database } = this;
    database.run('INSERT OR IGNORE INTO blobs SELECT submission, gzipped FROM intake');
    database.run(
      `INSERT INTO candidates (system, case_id, sample, submission, run)
       SELECT system, case_id, sample, submission, ? FROM intake WHERE true ORDER BY position
       ON CONFLICT DO UPDATE SET submission = excluded.submission, run = excluded.run,
         case_digest = NULL, diff = NULL, remarks = NULL, evidence = NULL, logs = NULL
       WHERE submission != excluded.submission`,
      run,
    );
    database.run(
      `UPDATE candidates SET run = ? WHERE (system, case_id, sample) IN (SELECT system, case_id, sample FROM intake)`,
      run,
    );
    database.run(
      `INSERT OR REPLACE INTO entrants
       SELECT system, value, ? FROM (SELECT DISTINCT system FROM intake), json_each(?)`,
      run,
      JSON.stringify(caseIds),
    );
  }

  /** Records the candidates for other evidence than execution, and leaves alone what is known of them. */
  enterUnexecuted(): void {
    this.database.run('INSERT OR IGNORE INTO blobs SELECT submission, gzipped FROM intake');
    this.database.run(
      `INSERT INTO candidates (system, case_id, sample, submission)
       SELECT system, case_id, sample, submission FROM intake WHERE true ORDER BY position ${REPLACING}`,
    );
  }

  entriesOf(caseId: string): StagedPrediction[] {
    this.database.script('CREATE INDEX IF NOT EXISTS temp.intake_by_case ON intake (case_id)');
    const rows = this.database.all<CandidateName & { submissionHash: string; gzipped: Buffer }>(
      `SELECT case_id AS "case", system, sample, submission AS submissionHash, gzipped FROM intake WHERE case_id = ? ORDER BY position`,
      caseId,
    );
    return rows.map(({ gzipped, ...row }) => ({ ...row, submission: JSON.parse(gunzipSync(gzipped).toString()) }));
  }

  /** Each page has its entries by case, so that one witness serves many failures. They are read when they are needed. */
  *pagesByCase(): Generator<Map<string, Iterable<PlacedPrediction>>> {
    type Row = Omit<PlacedPrediction, 'submission'>;
    const { database } = this;
    function* withSubmissions(rows: readonly Row[]): Generator<PlacedPrediction> {
      for (const row of rows) yield { ...row, submission: JSON.parse(getBlob(database, row.submissionHash)) };
    }
    for (let first = 0; ; first += PAGE_ROWS) {
      const rows = this.database.all<Row>(
        `SELECT position - 1 AS position, case_id AS "case", system, sample, submission AS submissionHash FROM intake
         WHERE intake.position > ? ORDER BY intake.position LIMIT ${PAGE_ROWS}`,
        first,
      );
      if (rows.length === 0) return;
      const byCase = groupBy(rows, (row) => row.case);
      yield new Map(Array.from(byCase, ([id, own]) => [id, withSubmissions(own)]));
    }
  }
}

/** Records one candidate for other evidence than execution. Returns it as `saveSignal` needs it. */
export function enterOne(
  database: Database,
  name: CandidateName,
  submission: Submission,
): CandidateName & { submissionHash: string } {
  const submissionHash = putBlob(database, JSON.stringify(submission));
  database.run(
    `INSERT INTO candidates (system, case_id, sample, submission) VALUES (?, ?, ?, ?) ${REPLACING}`,
    name.system,
    name.case,
    name.sample,
    submissionHash,
  );
  return { ...name, submissionHash };
}
