import { OUTCOMES, POC_LEVEL_CLASSES } from '../../../engine/verdict/verdict.js';
import { counted } from '../../../lib/text.js';
import { casesAddress } from '../address.js';
import { asEstimate } from '../analysis/rates.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, linkedCount, note, type OutcomeBar, type Section, table, warning, when } from '../document.js';
import { percent, percentRange, percentWithInterval, whole } from '../figures.js';
import { type RatedLink, ratedLinks } from './links.js';

const FAILURES = OUTCOMES.filter((outcome) => outcome !== 'correct');
const MOST_WARNINGS = 3;

/** `key` stands between the chart and the table. */
export function outcomesSection(all: readonly SystemSummary[], key: readonly Block[] = []): Section {
  const linkTo = ratedLinks(all);
  const summaries = all.filter(({ cases }) => cases > 0);
  const hasSamples = summaries.some(({ samples, cases, missing }) => samples > cases - missing);
  return {
    id: 'outcomes',
    title: 'Which system fixes the most?',
    blocks: [
      ...when(summaries.length > 0, () => [
        { kind: 'outcome-chart', rows: summaries.map((summary) => barOf(summary, linkTo)) },
        ...key,
        outcomesTable(summaries, linkTo),
        note(
          hasSamples
            ? "Counts are of samples. The rate is the mean of the cases' own rates, and a missing patch counts as not fixed. The 95% interval allows for the samples of one case being alike."
            : "A missing patch counts as not fixed. The 95% interval is Wilson's.",
        ),
      ]),
      ...unscoredWarnings(summaries, linkTo),
      ...when(hasSamples, () => samplesTable(summaries)),
      ...pocOnlyTable(all.filter(({ pocOnly }) => pocOnly.cases > 0)),
      ...when(summaries.length > 0, () =>
        table(
          ['system', ...POC_LEVEL_CLASSES.map((name) => name.toUpperCase())],
          summaries.map(({ system, pocLevel }) => [system, ...POC_LEVEL_CLASSES.map((name) => whole(pocLevel[name]))]),
          {
            title:
              "PoC level, as studies with no developer's test count: divergent is CORRECT, and a failed build INEFFECTIVE",
            isDetail: true,
          },
        ),
      ),
    ],
  };
}

function outcomesTable(summaries: readonly SystemSummary[], linkTo: RatedLink): Block {
  return table(
    ['system', 'cases', 'correct', 'rate', '95% interval', ...FAILURES, 'missing'],
    summaries.map(({ system, cases, correct, outcomes, missing }) => [
      { text: system, link: linkTo({ system }) },
      whole(cases),
      linkedCount(correct.count, linkTo({ system, outcome: 'correct' })),
      percent(correct.rate),
      percentRange(correct),
      ...FAILURES.map((outcome) => linkedCount(outcomes[outcome], linkTo({ system, outcome }))),
      linkedCount(missing, linkTo({ system, outcome: 'missing' })),
    ]),
  );
}

function barOf({ system, shares, correct }: SystemSummary, linkTo: RatedLink): OutcomeBar {
  const text = percentWithInterval(correct);
  return { label: system, link: linkTo({ system }), shares, correct: asEstimate(correct), text };
}

function unscoredWarnings(summaries: readonly SystemSummary[], linkTo: RatedLink): Block[] {
  const incomplete = summaries.filter(({ outcomes }) => outcomes.unscored > 0);
  const rangeOf = ({ correct, bestPossible }: SystemSummary): string =>
    percentRange({ low: correct.rate, high: bestPossible });
  if (incomplete.length > MOST_WARNINGS) {
    const evidence = { text: 'See why', link: linkTo({ outcome: 'unscored' }) };
    const rows = incomplete.map((one) => [one.system, whole(one.outcomes.unscored), rangeOf(one)]);
    return [
      warning(
        `${counted(incomplete.length, 'system')} have unscored patches, so their true rates may be higher.`,
        evidence,
      ),
      table(['system', 'unscored', 'possible range'], rows, { firstRows: MOST_WARNINGS }),
    ];
  }
  return incomplete.map((summary) => {
    const { system, outcomes, correct, samples, missing } = summary;
    const count = `${whole(correct.count)} of ${whole(samples + missing)} correct with ${whole(outcomes.unscored)} unscored`;
    const evidence = { text: 'See why', link: linkTo({ system, outcome: 'unscored' }) };
    return warning(`${system} is incomplete: ${count} (possible range ${rangeOf(summary)}).`, evidence);
  });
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
        ...[cases, samples].map(whole),
        linkedCount(passed, casesAddress({ group: 'poc-only', system, outcome: 'correct' })),
        whole(unscored),
      ]),
      { title: `PoC only: ${counted(most, 'case')} with no regression check, kept out of the rates` },
    ),
  );
}
