import type { Remarks } from '../engine/admission/submission.js';
import type { Evidence } from '../engine/verdict/evidence.js';
import { putBlob } from './blobs.js';
import type { Database } from './database.js';
import type { StoredResult } from './executed.js';
import type { CandidateName, StagedPrediction } from './staged-predictions.js';

/** All that one run learnt of a candidate. */
export interface GradedCandidate extends StoredResult {
  remarks: Remarks;
  caseDigest?: string;
  /** The changes that were tested. */
  diff?: string;
}

/** `submission`, `diff` and `logs` hold hashes of blobs. */
export interface CandidateRecord extends CandidateName, StoredResult {
  remarks: Remarks;
  run: number;
  submission: string;
  diff?: string;
}

export const NO_REMARKS: Readonly<Remarks> = { flags: [], repairs: [], notes: [] };

const NOT_REACHED: Evidence = {
  kind: 'unscored',
  reason: 'interrupted',
  detail: 'the run ended before this candidate; run it again',
};
const OUTDATED: Evidence = {
  kind: 'unscored',
  reason: 'case-changed',
  detail: 'the case has changed since this candidate was run; run it again',
};

const PAGE_ROWS = 2000;

// One JSON text a row: the driver is several times slower when it builds each column itself.
const SELECT = `
  SELECT candidates.id, '[' || json_quote(case_id) || ',' || json_quote(system) || ',' || sample || ',' || run || ','
    || json_quote(submission) || ',' || json_quote(diff) || ',' || coalesce(remarks, 'null') || ','
    || coalesce(evidence, 'null') || ',' || coalesce(logs, '{}') || ',' || coalesce(case_digest != digest, 0) || ']' AS json
  FROM candidates JOIN cases ON cases.id = case_id`;

const HAS_NO_VERDICT = "(evidence IS NULL OR evidence ->> 'kind' = 'unscored' OR case_digest != ?2)";

interface Row {
  id: number;
  json: string;
}

/**
 * Does nothing if another run has given the candidate's name to another patch meanwhile. A fault says nothing about a
 * patch, so it does not replace a verdict, unless the case has changed since.
 */
export function saveCandidate(database: Database, run: number, entry: StagedPrediction, graded: GradedCandidate): void {
  const isFault = graded.evidence.kind === 'unscored';
  database.atomically(() =>
    database.run(
      `UPDATE candidates SET run = ?1, case_digest = ?2, diff = ?3, remarks = ?4, evidence = ?5, logs = ?6
       WHERE system = ?7 AND case_id = ?8 AND sample = ?9 AND submission = ?10 ${isFault ? `AND ${HAS_NO_VERDICT}` : ''}`,
      run,
      graded.caseDigest ?? null,
      graded.diff === undefined ? null : putBlob(database, graded.diff),
      ...[graded.remarks, graded.evidence, graded.logs].map((value) => JSON.stringify(value)),
      entry.system,
      entry.case,
      entry.sample,
      entry.submissionHash,
    ),
  );
}

/** In the order in which they were first handed in. */
export function* readCandidates(database: Database, run?: number): Generator<CandidateRecord> {
  for (let last = 0; ; ) {
    const rows = database.all<Row>(
      `${SELECT} WHERE candidates.id > ?1 AND run = coalesce(?2, run) ORDER BY candidates.id LIMIT ${PAGE_ROWS}`,
      last,
      run ?? null,
    );
    if (rows.length === 0) return;
    for (const row of rows) {
      last = row.id;
      yield toRecord(database, row);
    }
  }
}

export function readSamples(database: Database, caseId: string, system: string): CandidateRecord[] {
  const query = `${SELECT} WHERE system = ? AND case_id = ? AND run IS NOT NULL ORDER BY sample`;
  return database.all<Row>(query, system, caseId).map((row) => toRecord(database, row));
}

function toRecord(database: Database, { json }: Row): CandidateRecord {
  const [id, system, sample, run, submission, diff, remarks, evidence, logs, isOutdated] = database.parse(json);
  return {
    case: id,
    system,
    sample,
    run,
    submission,
    ...(diff && { diff }),
    remarks: remarks ?? NO_REMARKS,
    evidence: isOutdated ? OUTDATED : (evidence ?? NOT_REACHED),
    logs: isOutdated ? {} : logs,
  };
}
