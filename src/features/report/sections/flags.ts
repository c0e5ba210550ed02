import { byText, countWhere, groupBy } from '../../../lib/groups.js';
import { isCorrect } from '../analysis/rates.js';
import { resultsOf, type Study } from '../analysis/study.js';
import { note, type Section, table } from '../document.js';
import { whole } from '../figures.js';

export function flagsSection(study: Study): Section | undefined {
  const flagged = resultsOf(study).flatMap(({ flags, outcome }) => flags.map((flag) => ({ flag, outcome })));
  if (flagged.length === 0) return undefined;
  const rows = [...groupBy(flagged, ({ flag }) => flag)]
    .sort(([a], [b]) => byText(a, b))
    .map(([flag, own]) => [flag, whole(own.length), whole(countWhere(own, isCorrect))]);
  return {
    id: 'flags',
    title: 'Patches worth reading',
    blocks: [
      table(['flag', 'patches', 'of them correct'], rows),
      note('A flag changes no verdict. Read the correct ones first.'),
    ],
  };
}
