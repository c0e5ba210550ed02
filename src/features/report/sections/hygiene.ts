import { distinct, groupBy } from '../../../lib/groups.js';
import type { Drop } from '../../../store/facts.js';
import { METRICS } from '../../../store/static-results.js';
import type { Division } from '../analysis/divisions.js';
import { type Block, lead, note, type Section, table, when } from '../document.js';
import { decimal, decimalWithInterval, percent, percentWithInterval, points, pointsRange, whole } from '../figures.js';

const MEASURES = ['correct', ...METRICS] as const;

export function hygieneSection(divisions: readonly Division[]): Section | undefined {
  if (divisions.length === 0) return undefined;
  const caveat = 'The sides hold different cases, so a gap may also come from how hard they are.';
  return {
    id: 'hygiene',
    title: 'What do the scores owe to the data?',
    blocks: [lead(describeLargestGap(divisions)), ...divisions.flatMap(divisionTables), note(caveat)],
  };
}

function describeLargestGap(divisions: readonly Division[]): string {
  const gaps = divisions.flatMap(({ title, rows }) =>
    [...groupBy(rows, ({ system }) => system)].flatMap(([system, sides]) => {
      const measure = MEASURES.find((name) => sides.every(({ figures }) => typeof figures[name]?.value === 'number'));
      if (!measure || sides.length < 2) return [];
      const ranked = sides.map(({ side, figures }) => ({ side, value: figures[measure]?.value ?? 0 }));
      ranked.sort((a, b) => a.value - b.value);
      const lowest = ranked[0] as (typeof ranked)[number];
      const highest = ranked.at(-1) as (typeof ranked)[number];
      return { title, system, measure, lowest, highest, size: highest.value - lowest.value };
    }),
  );
  const [largest] = gaps.sort((a, b) => b.size - a.size);
  if (!largest) return "That cannot be told, because all of a system's cases fall on one side.";
  if (largest.size === 0) return 'Nothing that shows here: each system does equally well on both sides.';
  const { title, system, measure, lowest, highest } = largest;
  const describe = ({ side, value }: typeof lowest): string =>
    `${measure === 'correct' ? percent(value) : decimal(value, 3)} on the side "${side}"`;
  const division = title.replace(/^By/, 'by');
  const figure = measure === 'correct' ? 'a rate' : `a mean ${measure}`;
  return `The largest gap is ${division}: ${system} has ${figure} of ${describe(highest)}, and ${describe(lowest)}.`;
}

function divisionTables({ title, rows }: Division): Block[] {
  const measures = MEASURES.filter((measure) => rows.some(({ figures }) => measure in figures));
  const tableOf = (isDetail: boolean): Block =>
    table(
      ['system', 'side', 'samples', ...measures],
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
    title: 'Have the systems memorised the cases?',
    blocks: [
      lead(
        findings.join(' ') ||
          'These cases do not show that: no system has clearly fewer correct or exact fixes once the cases are rewritten.',
      ),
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
      note(
        'Each row compares the same cases in both forms. Inserted text that a model copies raises bleu and codebleu by itself.',
      ),
    ],
  };
}
