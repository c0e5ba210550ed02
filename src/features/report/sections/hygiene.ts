import { distinct } from '../../../lib/groups.js';
import type { Drop } from '../../../store/facts.js';
import { METRICS } from '../../../store/static-results.js';
import type { Division } from '../analysis/divisions.js';
import { type Block, note, type Section, table, warning, when } from '../document.js';
import { decimal, decimalWithInterval, percent, percentWithInterval, points, pointsRange, whole } from '../figures.js';

export function hygieneSection(divisions: readonly Division[]): Section | undefined {
  if (divisions.length === 0) return undefined;
  const caveat = 'The sides hold different cases, so a gap may also come from how hard they are.';
  return {
    id: 'hygiene',
    title: 'What the scores owe to the data',
    blocks: [...divisions.flatMap(divisionTables), note(caveat)],
  };
}

function divisionTables({ title, rows }: Division): Block[] {
  const measures = (['correct', ...METRICS] as const).filter((measure) =>
    rows.some(({ figures }) => measure in figures),
  );
  const tableOf = (isDetail: boolean): Block =>
    table(
      ['system', 'cases', 'samples', ...measures],
      rows.map(({ system, side, samples, figures }) => [
        system,
        side,
        whole(samples),
        ...measures.map((measure) => {
          const figure = figures[measure];
          if (!figure) return 'n/a';
          if (measure === 'correct') return percentWithInterval(figure);
          return isDetail ? decimalWithInterval(figure, 3) : decimal(figure.value, 3);
        }),
      ]),
      { title: isDetail ? `${title}, with 95% intervals` : title, wordColumns: 2, isDetail },
    );
  return [
    tableOf(false),
    ...when(
      measures.some((measure) => measure !== 'correct'),
      () => tableOf(true),
    ),
  ];
}

export function robustnessSection(drops: readonly Drop[]): Section | undefined {
  if (drops.length === 0) return undefined;
  const fallen = drops.filter(({ measure, drop }) => /^(correct|exact_match)$/.test(measure) && (drop.low ?? 0) > 0);
  const findings = distinct(fallen.map(({ system }) => system)).map((system) => {
    const transforms = distinct(fallen.filter((one) => one.system === system).map(({ transform }) => transform));
    return `${system} does worse after ${transforms.join(', ')}, as a model that has memorised the originals would.`;
  });
  return {
    id: 'robustness',
    title: 'On transformed cases',
    blocks: [
      table(
        ['system', 'transform', 'measure', 'cases', 'original', 'transformed', 'drop, points', '95% interval'],
        drops.map(({ system, transform, measure, cases, original, transformed, drop }) => [
          system,
          transform,
          measure,
          whole(cases),
          percent(original),
          percent(transformed),
          points(drop.value),
          pointsRange(drop),
        ]),
        { wordColumns: 3 },
      ),
      ...when(findings.length > 0, () => warning(findings.join(' '))),
      note(
        'Each row compares the same cases in both forms. Inserted text that a model copies raises bleu and codebleu by itself.',
      ),
    ],
  };
}
