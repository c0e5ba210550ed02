import { isNeutralised } from '../../../../engine/verdict/verdict.js';
import { remember } from '../../../../lib/memo.js';
import type { Result } from '../../../../runtime/executor/result.js';
import type { CaseSummary } from '../../analysis/cases.js';
import type { Study } from '../../analysis/study.js';
import { listPassedStages } from '../../analysis/summary.js';
import type { IndexedCase, IndexedVerdict, PageIndex } from '../data.js';

const MISSING: IndexedVerdict = { outcome: 'missing', reason: '', flags: [], passes: [] };

export function buildIndex(study: Study, systems: readonly string[], cases: readonly CaseSummary[]): PageIndex {
  const verdicts = [MISSING];
  const positions = new Map<string, number>();
  const positionOf = (result: Result): number =>
    remember(
      positions,
      [result.outcome, result.reason, ...result.flags].join(),
      () => verdicts.push(indexVerdict(result)) - 1,
    );

  const patchesByCase = new Map<string, IndexedCase['patches']>();
  for (const [column, system] of systems.entries()) {
    for (const { spec, results } of study.systems.get(system) ?? []) {
      const patches = remember(patchesByCase, spec.id, () => []);
      if (results.length === 0) patches.push([column, 0, verdicts.indexOf(MISSING)]);
      for (const result of results.toSorted((a, b) => a.sample - b.sample)) {
        patches.push([column, result.sample, positionOf(result)]);
      }
    }
  }
  return {
    systems: [...systems],
    verdicts,
    cases: cases.map(({ spec: { id, aliases, project, language, cwe, description }, group }) => {
      return { id, aliases, project, language, cwe, description, group, patches: patchesByCase.get(id) ?? [] };
    }),
  };
}

function indexVerdict(result: Result): IndexedVerdict {
  const { outcome, reason, flags } = result;
  const passes = ['handed-in', ...listPassedStages(result)];
  if (outcome !== 'unscored') passes.push('scored');
  if (isNeutralised(result)) passes.push('neutralised');
  return { outcome, reason, flags, passes };
}
