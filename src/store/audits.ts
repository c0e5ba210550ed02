import type { Phase } from '../engine/verdict/evidence.js';
import type { Outcome } from '../engine/verdict/verdict.js';
import type { Database } from './database.js';

/** The verdict on one patch that is not the fix. */
export interface CheatResult {
  /** Its kind, such as `empty-function`. */
  cheat: string;
  /** What it does, and where. The wording may change. */
  detail: string;
  outcome: Outcome;
  reason: string;
  /** It was judged `correct`. */
  survived: boolean;
  /** It cannot be a real fix. A part of the reference fix can. */
  sure: boolean;
  stoppedBy?: Phase;
  /** For a survivor: the kind of test that would stop it. */
  remedy?: string;
  /** For a survivor. */
  diff?: string;
}

export interface AuditFinding {
  kind:
    | 'flaky-check'
    | 'patched-lines-not-reached'
    | 'needs-reference-names'
    | 'needs-reference-wording'
    | 'rejects-the-fix'
    | 'leaks-the-fix'
    | 'not-tried';
  detail: string;
}

export interface CaseAudit {
  case: string;
  cheats: CheatResult[];
  findings: AuditFinding[];
}

const isVoid = ({ cheats, findings }: CaseAudit): boolean =>
  findings.length === 0 && cheats.every(({ outcome }) => outcome === 'unscored');

/** An audit that could not run replaces one that did only when the case is known to have changed. */
export function saveAudit(database: Database, audit: CaseAudit, caseDigest: string | undefined): void {
  const query = 'SELECT audit FROM audits WHERE case_id = ? AND coalesce(case_digest = ?, true)';
  const stored = database.first<{ audit: string }>(query, audit.case, caseDigest ?? null);
  if (stored && isVoid(audit) && !isVoid(database.parse(stored.audit))) return;
  database.run('INSERT OR REPLACE INTO audits VALUES (?, ?, ?)', audit.case, caseDigest ?? null, JSON.stringify(audit));
}

/** Without the audits of another version of a case than the one that judged the store's candidates. */
export function readAudits(database: Database): CaseAudit[] {
  return database
    .all<{ audit: string }>(
      `SELECT audit FROM audits JOIN cases ON cases.id = case_id
       WHERE coalesce(case_digest = digest, true) ORDER BY case_id`,
    )
    .map(({ audit }) => database.parse(audit));
}
