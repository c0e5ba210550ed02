import type { OverFixes } from '../analysis/over-fixes.js';
import { type Block, table, text, when } from '../document.js';
import { patches, percent, percentRange, percentWithInterval, whole } from '../figures.js';

export function overFixBlocks({ overFixes, neutralised, withoutCwe, ...share }: OverFixes): Block[] {
  const [lowest] = withoutCwe.filter(({ value }) => value !== null);
  const count = `${whole(overFixes)} of the ${patches(neutralised)} that neutralised the flaw broke something else`;
  const sentences = [
    `By execution, ${count}: an over-fix rate of ${percent(share.value)} (95% interval ${percentRange(share)}).`,
  ];
  if (lowest && overFixes > 0)
    sentences.push(`One weakness can carry that figure, and without ${lowest.cwe} it is ${percent(lowest.value)}.`);
  return when(neutralised > 0, () => [
    text(sentences.join(' ')),
    ...when(withoutCwe.length > 1, () =>
      table(
        ['without', 'over-fix', 'neutralised', 'share (95% interval)'],
        withoutCwe.map((one) => [one.cwe, whole(one.overFixes), whole(one.neutralised), percentWithInterval(one)]),
        { title: 'Over-fixes, leaving out one weakness at a time', isDetail: true },
      ),
    ),
  ]);
}
