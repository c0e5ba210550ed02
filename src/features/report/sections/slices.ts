import { counted } from '../../../lib/text.js';
import type { OverFixes } from '../analysis/over-fixes.js';
import { type Slice, sliceCases } from '../analysis/slices.js';
import type { Study } from '../analysis/study.js';
import { type Block, type Cell, note, type Section, table, text, when } from '../document.js';
import { percent, percentWithInterval, whole } from '../figures.js';

const MOST_SLICES = 12;

export function slicesSection(study: Study, systems: readonly string[], overFixes: OverFixes): Section | undefined {
  const languages = sliceCases(study, ({ language }) => [language]);
  if (languages.length === 0) return undefined;
  const weaknesses = sliceCases(study, ({ cwe }) => (cwe.length > 0 ? cwe : ['no CWE']));
  return {
    id: 'slices',
    title: 'By language and weakness',
    isDetail: true,
    blocks: [
      sliceTable('Correct, by language (95% interval)', languages, systems, percentWithInterval),
      sliceTable(
        'Correct, by weakness',
        weaknesses.slice(0, MOST_SLICES),
        systems,
        (rate) => `${rate.count}/${rate.samples}`,
      ),
      note(
        `A slice of a few cases shows those cases, not the language or the weakness.${weaknesses.length > MOST_SLICES ? ` These are the ${MOST_SLICES} largest of ${weaknesses.length} weaknesses; --cwe chooses others.` : ''}`,
      ),
      ...overFixBlocks(overFixes),
    ],
  };
}

function sliceTable(
  title: string,
  slices: readonly Slice[],
  systems: readonly string[],
  describe: (rate: NonNullable<ReturnType<Slice['rates']['get']>>) => string,
): Block {
  const cell = (slice: Slice, system: string): Cell => {
    const rate = slice.rates.get(system);
    return rate ? { text: describe(rate), shade: rate.rate ?? 0 } : 'not asked';
  };
  return table(
    ['system', ...slices.map(({ name, cases }) => `${name} (${whole(cases)})`)],
    systems.map((system) => [system, ...slices.map((slice) => cell(slice, system))]),
    { title },
  );
}

export function overFixBlocks({ overFixes, neutralised, withoutCwe, ...share }: OverFixes): Block[] {
  const [lowest] = withoutCwe.filter(({ value }) => value !== null);
  const count = `${whole(overFixes)} of ${counted(neutralised, 'sample')} that removed the flaw`;
  const without = lowest && overFixes > 0 ? ` Without ${lowest.cwe} it is ${percent(lowest.value)}.` : '';
  return when(neutralised > 0, () => [
    text(`Over-fixes by execution: ${count}, or ${percentWithInterval(share)}.${without}`),
    ...when(withoutCwe.length > 1, () =>
      table(
        ['without', 'over-fixes', 'neutralised', 'share (95% interval)'],
        withoutCwe.map((one) => [one.cwe, whole(one.overFixes), whole(one.neutralised), percentWithInterval(one)]),
        { title: 'Over-fixes, leaving out one weakness at a time', isDetail: true },
      ),
    ),
  ]);
}
