import { countBy } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import type { Result } from '../../../runtime/executor/result.js';
import { METRICS, type Metric } from '../../../store/static-results.js';
import { BASELINE } from '../../../store/static-signals.js';
import type { ScoreSummary } from '../analysis/score-summary.js';
import { type Block, lead, note, type Section, table, warning, when } from '../document.js';
import { decimal, decimalWithInterval, patches, percent, whole } from '../figures.js';
import { findTerm } from '../glossary/index.js';
import { patchCell } from './links.js';

const FIRST_ROWS = 5;
const MOST_ROWS = 100;

/** `unseenFixes` stop the PoC, though they leave the vulnerable function as it was. */
export function scoresSection(
  summaries: readonly ScoreSummary[],
  unseenFixes: readonly Result[] = [],
): Section | undefined {
  if (summaries.length === 0) return undefined;
  const metrics = listMetrics(summaries);
  const systems = summaries.filter(({ isBaseline }) => !isBaseline);
  const baselines = summaries.filter(({ isBaseline }) => isBaseline);
  const gaps = systems.flatMap(({ system, missing }) =>
    missing > 0 ? `${system} lacks ${counted(missing, 'case')}` : [],
  );
  const losers = metrics.flatMap((metric) => describeLosers(systems, metric));
  return {
    id: 'scores',
    title: 'How like the reference fix are the patches?',
    blocks: [
      lead([...describeClosest(systems), ...describeDoingNothing(summaries)].join(' ')),
      table(
        ['system', 'samples', ...metrics],
        summaries.map(({ system, samples, perSample }) => [
          system,
          whole(samples),
          ...metrics.map((metric) => decimal(perSample[metric]?.value, 3)),
        ]),
        { title: 'Mean per sample, from 0 to 1' },
      ),
      ...when(gaps.length > 0, () =>
        warning(`The systems answered different cases, so their means cannot be compared: ${gaps.join(', ')}.`),
      ),
      note('The baselines fix nothing. Similarity is no evidence of a fix: only execution is.'),
      { kind: 'terms', terms: baselines.flatMap(({ system }) => findTerm(system) ?? []) },
      ...when(losers.length > 0, () => warning(losers.join(' '))),
      unchangedTable(summaries, unseenFixes),
      note(
        'A score sees only the vulnerable function. An output leaves that unchanged if it is empty or does not apply, but also if it changes other code.',
      ),
      ...when(unseenFixes.length > 0, () => unseenFixBlocks(unseenFixes)),
      table(
        ['system', ...metrics],
        systems.map(({ system, perSample }) => [
          system,
          ...metrics.map((metric) => (perSample[metric] ? decimalWithInterval(perSample[metric], 3) : 'n/a')),
        ]),
        { title: 'Mean per sample, with 95% intervals clustered by case', isDetail: true },
      ),
    ],
  };
}

function listMetrics(summaries: readonly ScoreSummary[]): Metric[] {
  return METRICS.filter((metric) => summaries.some(({ perSample }) => metric in perSample));
}

/** The first of the preferred metrics that was measured, or else any. */
function chooseMetric(summaries: readonly ScoreSummary[], ...preferred: Metric[]): Metric | undefined {
  const measured = listMetrics(summaries);
  return preferred.find((metric) => measured.includes(metric)) ?? measured[0];
}

function describeClosest(systems: readonly ScoreSummary[]): string[] {
  const metric = chooseMetric(systems, 'diff_f1', 'live_edit', 'codebleu');
  if (!metric) return ['No output could be scored.'];
  const meanOf = ({ perSample }: ScoreSummary): number => perSample[metric]?.value ?? 0;
  const best = systems.reduce((a, b) => (meanOf(b) > meanOf(a) ? b : a));
  const place = systems.length > 1 ? 'comes closest, with' : 'has';
  return [
    `${best.system} ${place} a mean ${metric} of ${decimal(meanOf(best), 3)}, where the reference fix itself gets 1.`,
  ];
}

/** What the unchanged function scores, on the best-known metric. */
export function describeDoingNothing(summaries: readonly ScoreSummary[]): string[] {
  const systems = summaries.filter(({ isBaseline }) => !isBaseline);
  const metric = chooseMetric(systems, 'codebleu', 'bleu');
  const score = metric && summaries.find(({ system }) => system === `${BASELINE}unchanged`)?.perSample[metric]?.value;
  if (!metric || !score) return [];
  const beaten = systems.filter(({ worseThanNothing }) => worseThanNothing.includes(metric));
  const matched = systems.filter(({ noBetterThanNothing }) => noBetterThanNothing.includes(metric));
  const subject = `Doing nothing scores ${decimal(score, 3)} on ${metric}`;
  if (beaten.length === systems.length) return [`${subject}, which beats every system.`];
  if (matched.length === systems.length) return [`${subject}, which equals or beats every system.`];
  if (matched.length === 0) return [`${subject}, and every system beats that.`];
  return [`${subject}, and only ${systems.length - matched.length} of the ${systems.length} systems can beat it.`];
}

function describeLosers(systems: readonly ScoreSummary[], metric: Metric): string[] {
  const names = systems
    .filter(({ noBetterThanNothing }) => noBetterThanNothing.includes(metric))
    .map(({ system }) => system);
  if (names.length === 0) return [];
  if (names.length === 1) return [`On ${metric}, ${names[0]} does not beat doing nothing.`];
  if (names.length === systems.length) return [`On ${metric}, no system beats doing nothing.`];
  return [`On ${metric}, ${names.length} of the ${systems.length} systems do not beat doing nothing.`];
}

function unchangedTable(summaries: readonly ScoreSummary[], unseenFixes: readonly Result[]): Block {
  const unseen = countBy(unseenFixes, ({ system }) => system);
  return table(
    [
      'system',
      'pooled bleu',
      'pooled codebleu',
      'function unchanged',
      ...(unseen.size > 0 ? ['yet stop the PoC'] : []),
      'diff_f1',
      'diff_f1 if changed',
      'no score',
      'unanswered',
    ],
    summaries.map(({ system, pooled, changesNothing, perSample, diffF1OfChanged, withheld, missing }) => [
      system,
      decimal(pooled.bleu, 3),
      decimal(pooled.codebleu, 3),
      percent(changesNothing),
      ...(unseen.size > 0 ? [whole(unseen.get(system) ?? 0)] : []),
      decimal(perSample.diff_f1?.value, 3),
      decimal(diffF1OfChanged, 3),
      whole(withheld),
      whole(missing),
    ]),
    { title: 'Pooled scores, and outputs that leave the vulnerable function unchanged' },
  );
}

function unseenFixBlocks(results: readonly Result[]): Block[] {
  const rows = results.slice(0, MOST_ROWS).map((result) => [patchCell(result), result.outcome]);
  return [
    warning(
      `Here ${patches(results.length)} left the function unchanged and still stopped the PoC, by changing other code. Every score takes that for doing nothing.`,
    ),
    table(['patch', 'outcome'], rows, { wordColumns: 2, firstRows: FIRST_ROWS }),
  ];
}
