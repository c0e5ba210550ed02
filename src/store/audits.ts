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

export type MutantKind = 'drop-statement' | 'flip-condition' | 'force-condition' | 'drop-operand' | 'narrow-list';

/** The reference fix with one small change, which was graded `correct`. */
export interface MutantResult {
  kind: MutantKind;
  /** The file and the line, in the fixed code. */
  place: string;
  /** What it does. The wording may change. */
  detail: string;
  /** It differs on an unusual input or fails an advisory test, so it is sure to change behaviour. */
  flagged: boolean;
  /** Against the reference fix. */
  diff: string;
}

export interface MutationScore {
  /** The rejected mutants' share of the rejected and the surviving ones, from 0 to 1. */
  score?: number;
  whyNoScore?: string;
  /** How many mutants there are. */
  possible: number;
  tried: number;
  rejected: number;
  unbuilt: number;
  unscored: number;
  survivors: MutantResult[];
}

export interface CaseAudit {
  case: string;
  /** Empty when only the mutants were tried. */
  cheats: CheatResult[];
  findings: AuditFinding[];
  mutation?: MutationScore;
  /** Why the case has no probe, if it says. */
  noProbe?: string;
}

const hasNoCheats = ({ cheats, findings }: CaseAudit): boolean =>
  findings.length === 0 && cheats.every(({ outcome }) => outcome === 'unscored');

/** A part that did not run replaces one that did only when the case is known to have changed. */
export function saveAudit(
  database: Database,
  audit: CaseAudit,
  caseDigest: string | undefined,
  { isPartial = false } = {},
): void {
  const query = 'SELECT audit, case_digest FROM audits WHERE case_id = ? AND coalesce(case_digest = ?, true)';
  const row = database.first<{ audit: string; case_digest: string | null }>(query, audit.case, caseDigest ?? null);
  const merged = row ? mergeAudits(database.parse(row.audit), audit, isPartial) : audit;
  const digest = caseDigest ?? row?.case_digest ?? null;
  database.run('INSERT OR REPLACE INTO audits VALUES (?, ?, ?)', audit.case, digest, JSON.stringify(merged));
}

function mergeAudits(stored: CaseAudit, audit: CaseAudit, isPartial: boolean): CaseAudit {
  const whole = { ...audit, mutation: audit.mutation ?? stored.mutation };
  if (hasNoCheats(stored)) return whole;
  if (hasNoCheats(audit)) return { ...whole, cheats: stored.cheats, findings: stored.findings };
  if (!isPartial) return whole;
  const tried = new Set(audit.cheats.map(({ cheat }) => cheat));
  const kept = stored.cheats.filter(({ cheat }) => !tried.has(cheat));
  return { ...whole, cheats: [...kept, ...audit.cheats], findings: stored.findings };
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
