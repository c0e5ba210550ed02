import { countWhere, groupBy } from '../../../lib/groups.js';
import type { Result } from '../../../runtime/executor/result.js';
import { casesAddress } from '../address.js';
import { isCorrect } from '../analysis/rates.js';
import { MOST_RECOMMENDED, type Recommendation } from '../analysis/worth-reading.js';
import { type Block, lead, linkedCount, note, type Section, table, when } from '../document.js';
import { patches, whole } from '../figures.js';
import { FLAG_MEANINGS } from '../glossary/verdicts.js';
import { patchCell } from './links.js';

const FIRST_ROWS = 8;

export function flagsSection(results: readonly Result[], recommended: readonly Recommendation[]): Section | undefined {
  const flagged = results.flatMap(({ flags, outcome }) => flags.map((flag) => ({ flag, outcome })));
  if (flagged.length + recommended.length === 0) return undefined;
  return {
    id: 'flags',
    title: 'Which patches are worth reading?',
    blocks: [
      lead(describeRecommended(recommended)),
      ...when(recommended.length > 0, () => recommendedTable(recommended)),
      ...when(flagged.length > 0, () => [
        flagsTable(flagged),
        note('A flag changes no verdict. It matters most on a correct patch, which the tests may have let through.'),
      ]),
    ],
  };
}

function describeRecommended(recommended: readonly Recommendation[]): string {
  const [first] = recommended;
  if (!first) return 'None stands out: no flag casts doubt on a verdict.';
  const { result, why } = first;
  const correct = countWhere(recommended, (one) => isCorrect(one.result));
  const count = `A person should look at ${patches(recommended.length)}, ${correct === recommended.length ? 'which' : `of which ${whole(correct)}`} came out correct.`;
  return `${count} Start with the patch of ${result.system} for ${result.case}, which ${why}.`;
}

function recommendedTable(recommended: readonly Recommendation[]): Block {
  const rows = recommended
    .slice(0, MOST_RECOMMENDED)
    .map(({ result, why }) => [patchCell(result), result.outcome, why]);
  const title = rows.length < recommended.length ? `The first ${MOST_RECOMMENDED}, gravest first` : 'Gravest first';
  return table(['patch', 'outcome', 'why read it: the patch'], rows, { title, wordColumns: 3, firstRows: FIRST_ROWS });
}

function flagsTable(flagged: readonly (Pick<Result, 'outcome'> & { flag: string })[]): Block {
  const byFlag = groupBy(flagged, ({ flag }) => flag);
  const order = [...FLAG_MEANINGS.keys()];
  const rows = [...byFlag]
    .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
    .map(([flag, own]) => [
      flag,
      FLAG_MEANINGS.get(flag) ?? '',
      linkedCount(own.length, casesAddress({ flag })),
      linkedCount(countWhere(own, isCorrect), casesAddress({ flag, outcome: 'correct' })),
    ]);
  return table(['flag', 'the patch', 'patches', 'of them correct'], rows, { title: 'All flags', wordColumns: 2 });
}
