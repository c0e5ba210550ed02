import { groundTruthOf, isPocOnly, type Study } from '../../analysis/study.js';
import { costNow, total } from '../../assay/prices.js';
import { clusteredRate } from '../../stats/rate.js';
import { quantile, sum } from '../../stats/summaries.js';
import { LABELS } from '../../store/labels.js';
import { ORIGINS, type Origin, type Spent } from '../../store/origins.js';
import { candidateKey, readSignals, type Signal } from '../../store/signals.js';
import { SCORES } from '../../store/static-signals.js';
import { byText, countWhere, groupBy } from '../../support/groups.js';
import { counted } from '../../support/text.js';
import { type Block, note, type Section, table, when } from '../document.js';
import { decimal, dollars, percent, percentWithInterval, whole } from '../figures.js';

const mean = (values: readonly number[]): number | null => (values.length > 0 ? sum(values) / values.length : null);

function originsIn(study: Study): Signal<Origin>[] {
  return [...readSignals(study.database, ORIGINS)].filter((one) => study.covers(one) && one.value.spent);
}

function pocOnlyNote(study: Study, attempts: readonly { case: string }[]): Block[] {
  const count = countWhere(attempts, (one) => isPocOnly(study, one.case));
  return when(count > 0, () =>
    note(`The figures on correct fixes leave out ${counted(count, 'attempt')} as PoC only.`),
  );
}

export function costSection(study: Study): Section | undefined {
  const systems = [...groupBy(originsIn(study), ({ system }) => system)].sort(([a], [b]) => byText(a, b));
  const judges = [
    ...groupBy(
      [...readSignals(study.database, LABELS)].filter((one) => study.covers(one) && one.value.spent),
      ({ source }) => source,
    ),
  ];
  if (systems.length + judges.length === 0) return undefined;
  const outcomes = groundTruthOf(study);
  const spentBy = (some: readonly Signal<{ spent?: Spent }>[]): Spent[] =>
    some.map(({ value }) => value.spent as Spent);
  const costOfAll = (some: readonly Signal<{ spent?: Spent }>[]): number | null =>
    total(spentBy(some).map((one) => costNow(one, study.prices)));
  const tokens = (all: Spent[]): string[] =>
    (['inputTokens', 'outputTokens'] as const)
      .map((kind) => total(all.map((one) => one[kind])))
      .map((count) => (count === null ? 'unknown' : whole(count)));
  const each = (cost: number | null, count: number): string => dollars(cost === null ? null : cost / count);
  const rows = systems.map(([system, own]) => {
    const run = own.filter((one) => outcomes.has(candidateKey(one)));
    const fixes = countWhere(run, (one) => outcomes.get(candidateKey(one))?.outcome === 'correct');
    const ending = (finish: string): string =>
      percent(countWhere(own, ({ value }) => value.finish === finish) / own.length);
    const seconds = quantile(Float64Array.from(spentBy(own), (one) => one.seconds).sort(), 0.5);
    const perFix = run.length === 0 ? 'not run' : fixes === 0 ? 'no fix' : each(costOfAll(run), fixes);
    return [
      system,
      whole(own.length),
      ending('cut-off'),
      ending('refused'),
      decimal(seconds, 1),
      ...tokens(spentBy(own)),
      each(costOfAll(own), own.length),
      perFix,
    ];
  });
  return {
    id: 'cost',
    title: 'What the models cost',
    blocks: [
      ...when(rows.length > 0, () =>
        table(
          [
            'system',
            'attempts',
            'cut off',
            'refused',
            'median s',
            'tokens in',
            'tokens out',
            'per attempt',
            'per correct fix',
          ],
          rows,
        ),
      ),
      ...when(judges.length > 0, () =>
        table(
          ['judge', 'labels', 'tokens in', 'tokens out', 'cost'],
          judges.map(([rater, own]) => [rater, whole(own.length), ...tokens(spentBy(own)), dollars(costOfAll(own))]),
        ),
      ),
      note(
        'A correct fix is one by execution. A round includes those before it. Prices go in prices.yaml in the store.',
      ),
      ...pocOnlyNote(
        study,
        systems.flatMap(([, own]) => own),
      ),
    ],
  };
}

export function feedbackSection(study: Study): Section | undefined {
  const attempts = originsIn(study).flatMap((one) => (one.value.round ? [{ ...one, ...one.value.round }] : []));
  if (attempts.length === 0) return undefined;
  const scores = new Map(
    Array.from(readSignals(study.database, SCORES), (one) => [candidateKey(one), one.value.metrics]),
  );
  const outcomes = groundTruthOf(study);
  const inOrder = attempts.sort((a, b) => byText(a.series, b.series) || a.number - b.number);
  const rows = [...groupBy(inOrder, ({ system }) => system).values()].map((own) => {
    const { series, number, on } = own[0] as (typeof own)[number];
    const tallies = [...groupBy(own, (one) => one.case).values()].map((some) => ({
      successes: countWhere(some, ({ passes }) => passes),
      samples: some.length,
    }));
    const metric = (name: 'codebleu' | 'diff_f1'): string =>
      decimal(mean(own.flatMap((one) => scores.get(candidateKey(one))?.[name] ?? [])), 3);
    const correct = mean(
      own.flatMap((one) =>
        outcomes.has(candidateKey(one)) ? [Number(outcomes.get(candidateKey(one))?.outcome === 'correct')] : [],
      ),
    );
    return [
      ...[
        series,
        on,
        String(number),
        percentWithInterval(clusteredRate(tallies)),
        metric('codebleu'),
        metric('diff_f1'),
      ],
      ...[percent(mean(own.map(({ deleted }) => deleted))), correct === null ? 'not run' : percent(correct)],
    ];
  });
  return {
    id: 'feedback',
    title: 'Rounds of feedback',
    blocks: [
      table(['system', 'feedback', 'round', 'passes it', 'CodeBLEU', 'diff_F1', 'code deleted', 'correct'], rows, {
        wordColumns: 2,
      }),
      note(
        'Deleting code satisfies a compiler, and often a PoC. A pass rate that rises with the code deleted is no progress.',
      ),
      ...pocOnlyNote(study, attempts),
    ],
  };
}
