import { countWhere } from '../../../lib/groups.js';
import { mean } from '../../../lib/stats/summaries.js';
import { counted } from '../../../lib/text.js';
import type { Address } from '../address.js';
import { type Slice, sliceCases } from '../analysis/slices.js';
import type { Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, type Cell, lead, note, type Section, table } from '../document.js';
import { percent, percentWithInterval, whole } from '../figures.js';
import { ratedLinks } from './links.js';

const MOST_SLICES = 12;
const FEWEST_CASES = 10;
const NO_CWE = 'no CWE';

export function slicesSection(study: Study, summaries: readonly SystemSummary[]): Section | undefined {
  const languages = sliceCases(study, ({ language }) => [language]);
  if (languages.length === 0) return undefined;
  const allWeaknesses = sliceCases(study, ({ cwe }) => (cwe.length > 0 ? cwe : [NO_CWE]));
  const weaknesses = allWeaknesses.slice(0, MOST_SLICES);
  const systems = summaries.filter(({ cases }) => cases > 0).map(({ system }) => system);
  const linkTo = ratedLinks(summaries);
  const notes = [
    'Each heading has its number of cases in brackets, and a CWE number names a kind of flaw.',
    'A slice of a few cases shows those cases, not the language or the weakness.',
  ];
  if (allWeaknesses.length > MOST_SLICES) {
    notes.push(`These are the ${MOST_SLICES} largest of ${allWeaknesses.length} weaknesses; --cwe chooses others.`);
  }
  return {
    id: 'slices',
    title: 'Do language and weakness matter?',
    isDetail: true,
    blocks: [
      lead(describeSlices(languages, allWeaknesses)),
      sliceTable('Correct, by language (95% interval)', languages, systems, {
        describe: percentWithInterval,
        linkTo: (language, system) => linkTo({ language, system }),
      }),
      sliceTable('Correct samples, by weakness', weaknesses, systems, {
        describe: (rate) => `${rate.count}/${rate.samples}`,
        linkTo: (cwe, system) => (cwe === NO_CWE ? undefined : linkTo({ cwe, system })),
      }),
      note(notes.join(' ')),
    ],
  };
}

function describeSlices(languages: readonly Slice[], weaknesses: readonly Slice[]): string {
  const canCompare = (slices: readonly Slice[]): boolean =>
    countWhere(slices, ({ cases }) => cases >= FEWEST_CASES) > 1;
  const sentences = [describeSpread('language', languages), describeSpread('weakness', weaknesses)];
  if (!canCompare(languages) && !canCompare(weaknesses))
    sentences.unshift('These cases are too few, or too alike, to say.');
  return sentences.join(' ');
}

function describeSpread(kind: string, slices: readonly Slice[]): string {
  const large = slices.filter(({ cases }) => cases >= FEWEST_CASES);
  // Small slices would take both ends by chance.
  const ranked = (large.length > 1 ? large : slices)
    .map(({ name, cases, rates }) => ({ name, cases, rate: mean([...rates.values()].map(({ rate }) => rate ?? 0)) }))
    .sort((a, b) => a.rate - b.rate);
  const lowest = ranked[0];
  const highest = ranked.at(-1);
  if (!lowest || !highest || lowest === highest) return `The cases do not differ in ${kind}.`;
  const subject =
    ranked.length < slices.length ? `By ${kind}, where there are ${FEWEST_CASES} cases or more,` : `By ${kind},`;
  if (lowest.rate === highest.rate) return `${subject} the systems' mean rate is ${percent(lowest.rate)} for each.`;
  const describe = ({ name, cases, rate }: typeof lowest): string =>
    `${percent(rate)} for ${name} (${counted(cases, 'case')})`;
  return `${subject} the systems' mean rate runs from ${describe(lowest)} to ${describe(highest)}.`;
}

interface CellForm {
  describe(rate: NonNullable<ReturnType<Slice['rates']['get']>>): string;
  linkTo(slice: string, system: string): Address | undefined;
}

function sliceTable(
  title: string,
  slices: readonly Slice[],
  systems: readonly string[],
  { describe, linkTo }: CellForm,
): Block {
  const cell = (slice: Slice, system: string): Cell => {
    const rate = slice.rates.get(system);
    return rate ? { text: describe(rate), shade: rate.rate ?? 0, link: linkTo(slice.name, system) } : 'not asked';
  };
  return table(
    ['system', ...slices.map(({ name, cases }) => `${name} (${whole(cases)})`)],
    systems.map((system) => [system, ...slices.map((slice) => cell(slice, system))]),
    { title },
  );
}
