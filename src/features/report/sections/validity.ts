import type { Distribution } from '../../../lib/stats/separation.js';
import type { Validity } from '../analysis/validity.js';
import { type Block, note, type Section, table } from '../document.js';
import { decimal, decimalWithInterval, percent, whole } from '../figures.js';

export function validitySection(all: readonly Validity[]): Section | undefined {
  return all.length === 0
    ? undefined
    : { id: 'validity', title: 'Do the cheap signals agree with execution?', blocks: validityBlocks(all) };
}

function validityBlocks(all: readonly Validity[]): Block[] {
  const spread = ({ quartiles, count }: Distribution): string =>
    quartiles
      ? `${decimal(quartiles[1])} (${decimal(quartiles[0])}–${decimal(quartiles[2])}) of ${whole(count)}`
      : 'none';
  return [
    {
      kind: 'histograms',
      rows: all.map(({ signal, passing, failing }) => ({
        label: signal,
        passing: passing.histogram,
        failing: failing.histogram,
      })),
    },
    table(
      ['signal', 'correct', 'not correct', 'overlap', 'AUC (95% interval)', 'within a case', 'Spearman', 'of systems'],
      all.map(({ signal, passing, failing, overlap, auc, aucWithin, spearman, ranking }) => [
        signal,
        spread(passing),
        spread(failing),
        percent(overlap),
        decimalWithInterval(auc),
        ...[aucWithin, spearman, ranking.rho].map((value) => decimal(value)),
      ]),
    ),
    note(
      'Medians with quartiles, on the executed candidates that hold a patch. An AUC of 0.5 is a coin. The last column is how alike the signal and execution rank the systems.',
    ),
  ];
}
