import { PHASES } from '../../../engine/verdict/evidence.js';
import { OUTCOMES } from '../../../engine/verdict/verdict.js';
import { csvText } from '../../../lib/tables/csv-text.js';
import { isHeadline, type Study } from '../analysis/study.js';
import { STAGES, type SystemSummary } from '../analysis/summary.js';

export function summariesAsCsv(summaries: readonly SystemSummary[]): string {
  return csvText([
    [
      'system',
      'cases',
      'samples',
      'rate',
      'low',
      'high',
      'best_possible',
      'strict_rate',
      'solved_cases',
      ...OUTCOMES.map((outcome) => outcome.replace('-', '_')),
      'missing',
      'base_mismatch',
      'poc_only_cases',
      ...STAGES.map((stage) => `${stage}_rate`),
    ],
    ...summaries.map(({ correct, outcomes, funnel, ...one }) => [
      one.system,
      one.cases,
      one.samples,
      correct.rate,
      correct.low,
      correct.high,
      one.bestPossible,
      one.strict.rate,
      one.solvedCases,
      ...OUTCOMES.map((outcome) => outcomes[outcome]),
      one.missing,
      one.baseMismatch,
      one.pocOnly.cases,
      ...STAGES.map((stage) => funnel[stage].rate),
    ]),
  ]);
}

/** A row for each candidate, and one for each missing prediction. */
export function resultsAsCsv({ systems }: Study): string {
  const rows = [...systems].flatMap(([system, attempts]) =>
    attempts.flatMap(({ spec, results }) => {
      const start = [spec.id, spec.language, spec.cwe.join(' '), system];
      const isPocOnly = !isHeadline({ spec });
      if (results.length === 0)
        return [[...start, '', 'missing', ...Array<string>(PHASES.length + 4).fill(''), isPocOnly]];
      return results.map(({ sample, outcome, reason, phases, flags, repairs, detail }) => [
        ...start,
        sample,
        outcome,
        reason,
        ...PHASES.map((phase) => phases[phase] ?? ''),
        flags.join(' '),
        repairs.join(' '),
        detail,
        isPocOnly,
      ]);
    }),
  );
  const head = [
    'case',
    'language',
    'cwe',
    'system',
    'sample',
    'outcome',
    'reason',
    ...PHASES,
    'flags',
    'repairs',
    'detail',
    'poc_only',
  ];
  return csvText([head, ...rows]);
}
