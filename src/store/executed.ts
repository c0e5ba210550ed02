import type { Controls } from '../engine/controls/controls.js';
import type { Evidence, Logs, Phase } from '../engine/verdict/evidence.js';
import type { Fault } from '../engine/verdict/faults.js';
import { putBlob } from './blobs.js';
import type { GradedCandidate } from './candidate-records.js';
import type { Database } from './database.js';

/** Evidence, with the hashes of its logs. */
export interface StoredResult {
  evidence: Evidence;
  logs: Partial<Record<Phase | 'controls', string>>;
}

export function findControls(database: Database, key: string): Controls | undefined {
  const row = database.first<{ controls: string }>('SELECT controls FROM controls WHERE key = ?', key);
  return row && database.parse(row.controls);
}

export function saveControls(database: Database, key: string, controls: Controls): void {
  database.run('INSERT OR REPLACE INTO controls VALUES (?, ?)', key, JSON.stringify(controls));
}

export function forgetControls(database: Database, key: string): void {
  database.run("INSERT OR IGNORE INTO controls SELECT ?, 'true' FROM controls WHERE key = ?", passedKey(key), key);
  database.run('DELETE FROM controls WHERE key IN (?, ?)', key, failureKey(key));
}

/** Why a case failed its controls when they were last run. */
export function findFailedControls(database: Database, key: string): Fault | undefined {
  const row = database.first<{ controls: string }>('SELECT controls FROM controls WHERE key = ?', failureKey(key));
  return row && database.parse(row.controls);
}

/** Not for controls that once passed: the case is the same, so the machine has changed, and may be mended. */
export function saveFailedControls(database: Database, key: string, fault: Fault): void {
  if (database.first('SELECT 1 FROM controls WHERE key = ?', passedKey(key))) return;
  database.run('INSERT OR REPLACE INTO controls VALUES (?, ?)', failureKey(key), JSON.stringify(fault));
}

function passedKey(key: string): string {
  return `passed ${key}`;
}

function failureKey(key: string): string {
  return `failed ${key}`;
}

export function findResult(database: Database, key: string): StoredResult | undefined {
  const row = database.first<{ evidence: string; logs: string }>(
    'SELECT evidence, logs FROM results WHERE key = ?',
    key,
  );
  return row && { evidence: database.parse(row.evidence), logs: database.parse(row.logs) };
}

export function saveResult(database: Database, key: string, evidence: Evidence, texts: Logs): StoredResult {
  return database.atomically(() => {
    const logs = Object.fromEntries(Object.entries(texts).map(([phase, text]) => [phase, putBlob(database, text)]));
    database.run(
      'INSERT OR REPLACE INTO results VALUES (?, ?, ?)',
      key,
      JSON.stringify(evidence),
      JSON.stringify(logs),
    );
    return { evidence, logs };
  });
}

/** What a worker made of a submission, for a submitter that has neither the project nor the toolchain. */
export function findAnswer(database: Database, key: string): GradedCandidate | undefined {
  const row = database.first<{ assayed: string }>('SELECT assayed FROM worker_answers WHERE key = ?', key);
  return row && database.parse(row.assayed);
}

export function saveAnswer(database: Database, key: string, graded: GradedCandidate): void {
  database.run('INSERT OR REPLACE INTO worker_answers VALUES (?, ?)', key, JSON.stringify(graded));
}
