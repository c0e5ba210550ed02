import { OUTCOMES, POC_LEVEL_CLASSES } from '../../../engine/verdict/verdict.js';
import { counted } from '../../../lib/text.js';
import { asEstimate } from '../analysis/rates.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, note, type OutcomeBar, type Section, table, warning, when } from '../document.js';
import { percent, percentRange, percentWithInterval, whole } from '../figures.js';

const FAILURES = OUTCOMES.filter((outcome) => outcome !== 'correct');

export function outcomesSection(all: readonly SystemSummary[]): Section {
  const summaries = all.filter(({ cases }) => cases > 0);
  const hasSamples = summaries.some(({ samples, cases, missing }) => samples > cases - missing);
  return {
    id: 'outcomes',
    title: 'Outcomes by system',
    blocks: [
      ...when(summaries.length > 0, () => [
        { kind: 'outcome-chart', rows: summaries.map(barOf) },
        outcomesTable(summaries),
        note(
          hasSamples
            ? "Counts are of samples. The rate is the mean of the cases' own rates, its interval is clustered by case, and a missing prediction counts as not fixed."
            : "The interval is Wilson's. A missing prediction counts as not fixed.",
        ),
      ]),
      ...summaries.flatMap(unscoredWarning),
      ...when(hasSamples, () => samplesTable(summaries)),
      ...pocOnlyTable(all.filter(({ pocOnly }) => pocOnly.cases > 0)),
      ...when(summaries.length > 0, () =>
        table(
          ['system', ...POC_LEVEL_CLASSES.map((name) => name.toUpperCase())],
          summaries.map(({ system, pocLevel }) => [system, ...POC_LEVEL_CLASSES.map((name) => whole(pocLevel[name]))]),
          { title: 'PoC level: divergent counts as CORRECT, and a failed build as INEFFECTIVE', isDetail: true },
        ),
      ),
    ],
  };
}

function outcomesTable(summaries: readonly SystemSummary[]): Block {
  return table(
    ['system', 'cases', 'correct', 'rate', '95% interval', ...FAILURES, 'missing'],
    summaries.map(({ system, cases, correct, outcomes, missing }) => [
      system,
      whole(cases),
      whole(correct.count),
      percent(correct.rate),
      percentRange(correct),
      ...[...FAILURES.map((outcome) => outcomes[outcome]), missing].map(whole),
    ]),
  );
}

function barOf({ system, shares, correct }: SystemSummary): OutcomeBar {
  return { label: system, shares, correct: asEstimate(correct), text: percentWithInterval(correct) };
}

function unscoredWarning({ system, outcomes, correct, bestPossible, samples, missing }: SystemSummary): Block[] {
  const count = `${whole(correct.count)} of ${whole(samples + missing)} correct with ${whole(outcomes.unscored)} unscored`;
  const range = percentRange({ low: correct.rate, high: bestPossible });
  return when(outcomes.unscored > 0, () => warning(`${system} is incomplete: ${count} (possible range ${range}).`));
}

function samplesTable(summaries: readonly SystemSummary[]): Block {
  const ks = [...new Set(summaries.flatMap(({ passAtK }) => Object.keys(passAtK)))];
  return table(
    ['system', 'correct samples', 'solved cases', ...ks.map((k) => `pass@${k}`)],
    summaries.map(({ system, correct, samples, solvedCases, cases, passAtK }) => [
      system,
      `${whole(correct.count)} of ${whole(samples)}`,
      `${whole(solvedCases)} of ${whole(cases)}`,
      ...ks.map((k) => (passAtK[k] ? percentWithInterval(passAtK[k]) : 'too few samples')),
    ]),
    { title: 'Samples and cases' },
  );
}

function pocOnlyTable(summaries: readonly SystemSummary[]): Block[] {
  const most = Math.max(0, ...summaries.map(({ pocOnly }) => pocOnly.cases));
  return when(summaries.length > 0, () =>
    table(
      ['system', 'cases', 'samples', 'passed', 'unscored'],
      summaries.map(({ system, pocOnly: { cases, samples, passed, unscored } }) => [
        system,
        ...[cases, samples, passed, unscored].map(whole),
      ]),
      { title: `PoC only: ${counted(most, 'case')} with no regression check, kept out of the rates` },
    ),
  );
}
