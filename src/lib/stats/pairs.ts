import { type Histogram, histogramOf, sumOver } from './summaries.js';
import { requireTally, type Tally } from './tally.js';

/** What two systems achieved on the same cluster. A pair with an empty side is not common, and is left out. */
export interface PairedTally {
  readonly a: Tally;
  readonly b: Tally;
}

/** The rate of `a` minus the rate of `b`, cluster by cluster. */
export function differencesOf(pairs: readonly PairedTally[]): Histogram {
  const differences: number[] = [];
  for (const { a, b } of pairs) {
    requireTally(a);
    requireTally(b);
    const denominator = a.samples * b.samples;
    // One division, so that equal fractions give equal numbers: 0.3 - 0.1 is not 0.2.
    if (denominator > 0) differences.push((a.successes * b.samples - b.successes * a.samples) / denominator);
  }
  return histogramOf(differences);
}

/**
 * How large a disagreement typically is. One imagined total disagreement joins the data, so this is 1 with one
 * sample a cluster, and also where none disagree.
 */
export function typicalDisagreement(differences: Histogram): number {
  return (sumOver(differences, (value) => value * value) + 1) / (sumOver(differences, Math.abs) + 1);
}
