import { sha256 } from '../lib/hash.js';
import type { CaseOutline } from './case-records.js';
import type { Database } from './database.js';
import { findSignal, type SignalKind } from './signals.js';
import type { CandidateName } from './staged-predictions.js';
import type { Compiled, Scanned, Scored } from './static-results.js';

export interface StoredScores extends Scored {
  flags: string[];
  /** A hash of the text that was scored, since `--verbatim` reads one submission differently. Older stores lack it. */
  text?: string;
}

export const SCORES: SignalKind<StoredScores> = { name: 'scores' };
/** The source is the harness with its standard. */
export const COMPILES: SignalKind<Compiled & { toolchain: string }> = { name: 'compiles' };
export const SCANS: SignalKind<Scanned> = { name: 'scans' };

/** The systems that stand for a non-fix, or for the developer's fix, start so. */
export const BASELINE = 'baseline:';

const STATIC_KINDS = [SCORES, COMPILES, SCANS].map(({ name }) => `'${name}'`).join();

export function hashOfPair({ language, before, after }: Record<'language' | 'before' | 'after', string>): string {
  return sha256(JSON.stringify([language, before, after]));
}

/** A corpus row never replaces what is known of a runnable case. What was measured on another pair goes. */
export function savePair(database: Database, outline: CaseOutline, pair: { before: string; after: string }): void {
  const hash = hashOfPair({ ...pair, language: outline.language });
  const known = database.first<{ pair: string | null }>('SELECT pair FROM cases WHERE id = ?', outline.id)?.pair;
  if (known && known !== hash) {
    database.run(
      `DELETE FROM signals WHERE kind IN (${STATIC_KINDS}) AND candidate IN (SELECT id FROM candidates WHERE case_id = ?)`,
      outline.id,
    );
  }
  database.run(
    `INSERT INTO cases (id, outline, pair) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET pair = ?3,
       outline = iif(json_array_length(?2, '$.checks') = 0 AND json_array_length(outline, '$.checks') > 0, outline, ?2)`,
    outline.id,
    JSON.stringify(outline),
    hash,
  );
}

/** Adds the stored metrics that `fresh` lacks, if they were measured on the same text. */
export function withEarlierScores(database: Database, candidate: CandidateName, fresh: StoredScores): StoredScores {
  const earlier = findSignal(database, SCORES, candidate, '');
  const isOfSameText = earlier?.text ? earlier.text === fresh.text : earlier?.flags.join() === fresh.flags.join();
  if (!earlier || !isOfSameText) return fresh;
  if (Object.keys(fresh.metrics).length === 0) return earlier;
  return {
    ...fresh,
    metrics: { ...earlier.metrics, ...fresh.metrics },
    counts: { ...earlier.counts, ...fresh.counts },
  };
}

/** Baselines are made from the pair, so their text is not kept. */
export function baselineCandidate(
  database: Database,
  caseId: string,
  name: string,
): CandidateName & { submissionHash: string } {
  const system = BASELINE + name;
  database.run(
    "INSERT OR IGNORE INTO candidates (system, case_id, sample, submission) VALUES (?, ?, 0, '')",
    system,
    caseId,
  );
  return { case: caseId, system, sample: 0, submissionHash: '' };
}
