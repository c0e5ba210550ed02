import { countWhere, groupBy } from '../../../lib/groups.js';
import type { Result } from '../../../runtime/executor/result.js';
import { type CaseAudit, readAudits } from '../../../store/audits.js';
import type { CaseRecord } from '../../../store/case-records.js';
import type { CaseGroup } from '../glossary/case-groups.js';
import { isCorrect } from './rates.js';
import { type Attempts, isHeadline, type Study } from './study.js';

/** What all systems together made of one case. */
export interface CaseSummary {
  spec: CaseRecord;
  group: CaseGroup;
  results: Result[];
  /** The systems that were to answer it. */
  asked: number;
  /** The systems with a correct patch. */
  fixedBy: number;
  audit?: CaseAudit;
}

/** The cases that any system was to answer, by id. */
export function summariseCases(study: Study): CaseSummary[] {
  const byCase = groupBy([...study.systems.values()].flat(), ({ spec }) => spec.id);
  const audits = new Map(readAudits(study.database).map((audit) => [audit.case, audit]));
  return [...study.cases.values()].flatMap((spec) => {
    const attempts = byCase.get(spec.id);
    return attempts ? { ...summariseCase(spec, attempts), audit: audits.get(spec.id) } : [];
  });
}

function summariseCase(spec: CaseRecord, attempts: readonly Attempts[]): CaseSummary {
  const counts = {
    spec,
    results: attempts.flatMap(({ results }) => results),
    asked: attempts.length,
    fixedBy: countWhere(attempts, ({ results }) => results.some(isCorrect)),
  };
  return { ...counts, group: chooseGroup(counts) };
}

function chooseGroup({ spec, results, asked, fixedBy }: Omit<CaseSummary, 'group'>): CaseGroup {
  if (!isHeadline({ spec })) return 'poc-only';
  if (results.length === 0) return 'unanswered';
  if (fixedBy > 0) return fixedBy === asked ? 'fixed-by-all' : 'fixed-by-some';
  // An empty answer has no base, and needs no run.
  const patches = results.filter(({ reason }) => reason !== 'no-patch');
  if (patches.length === 0) return 'unfixed';
  if (patches.every(({ reason }) => reason === 'base-mismatch')) return 'other-base';
  return patches.every(({ outcome }) => outcome === 'unscored') ? 'unscored' : 'unfixed';
}

/** The id, with the project where that is known. */
export function nameCase({ id, project }: CaseRecord): string {
  return project ? `${id} (${project})` : id;
}
