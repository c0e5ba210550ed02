import { counted } from '../../../lib/text.js';
import { METRICS } from '../../../store/static-results.js';
import type { ScoreSummary } from '../analysis/score-summary.js';
import { note, type Section, table, warning, when } from '../document.js';
import { decimal, decimalWithInterval, percent, whole } from '../figures.js';

export function scoresSection(summaries: readonly ScoreSummary[]): Section | undefined {
  if (summaries.length === 0) return undefined;
  const metrics = METRICS.filter((metric) => summaries.some(({ perSample }) => metric in perSample));
  const systems = summaries.filter(({ isBaseline }) => !isBaseline);
  const losers = metrics.flatMap((metric) => {
    const names = systems
      .filter(({ noBetterThanNothing }) => noBetterThanNothing.includes(metric))
      .map(({ system }) => system);
    if (names.length === 0) return [];
    if (names.length === 1) return `On ${metric}, ${names[0]} does not beat doing nothing.`;
    if (names.length === systems.length) return `On ${metric}, no system beats doing nothing.`;
    return `On ${metric}, ${names.join(', ')} do not beat doing nothing.`;
  });
  const gaps = systems.flatMap(({ system, missing }) =>
    missing > 0 ? `${system} lacks ${counted(missing, 'case')}` : [],
  );
  return {
    id: 'scores',
    title: "Similarity to the developer's fix",
    blocks: [
      table(
        ['system', 'samples', ...metrics],
        summaries.map(({ system, samples, perSample }) => [
          system,
          whole(samples),
          ...metrics.map((metric) => decimal(perSample[metric]?.value, 3)),
        ]),
        { title: 'Mean per sample' },
      ),
      ...when(gaps.length > 0, () =>
        warning(`The systems answered different cases, so their means cannot be compared: ${gaps.join(', ')}.`),
      ),
      note('The baselines fix nothing. Similarity is no evidence of a fix: only execution is.'),
      ...when(losers.length > 0, () => warning(losers.join(' '))),
      table(
        [
          'system',
          'pooled bleu',
          'pooled codebleu',
          'change nothing',
          'diff_f1 with them',
          'without them',
          'no score',
          'missing',
        ],
        summaries.map(({ system, pooled, changesNothing, perSample, diffF1OfChanged, withheld, missing }) => [
          system,
          decimal(pooled.bleu, 3),
          decimal(pooled.codebleu, 3),
          percent(changesNothing),
          decimal(perSample.diff_f1?.value, 3),
          decimal(diffF1OfChanged, 3),
          whole(withheld),
          whole(missing),
        ]),
        { title: 'Pooled over the corpus, and outputs that change nothing' },
      ),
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
