import { around, type Estimate, NO_ESTIMATE, Z } from './estimate.js';
import { differencesOf, type PairedTally, typicalDisagreement } from './pairs.js';
import { DEFAULT_SEED } from './random.js';
import { type PairedTest, signFlipTest } from './sign-flip.js';
import { type Histogram, sumOver } from './summaries.js';

export interface PairedDifference {
  /** The mean of `a`'s rate minus `b`'s. */
  difference: Estimate;
  /** Null without a common cluster. */
  test: PairedTest | null;
  clusters: number;
  /** Clusters where `a` has the higher rate. */
  wins: number;
  losses: number;
}

/**
 * Compares two systems on the clusters that both have. The test, not the interval, says whether the difference is more
 * than noise: near the threshold the interval can just miss zero while the exact test still doubts.
 */
export function pairedDifference(
  pairs: readonly PairedTally[],
  { seed = DEFAULT_SEED }: { seed?: number } = {},
): PairedDifference {
  const differences = differencesOf(pairs);
  const clusters = sumOver(differences, () => 1);
  return {
    difference: clusters === 0 ? NO_ESTIMATE : adjustedInterval(differences, clusters),
    test: clusters === 0 ? null : signFlipTest(differences, seed),
    clusters,
    wins: sumOver(differences, (value) => Number(value > 0)),
    losses: sumOver(differences, (value) => Number(value < 0)),
  };
}

/** Bonett and Price's interval: one imagined win and one imagined loss keep it open when few clusters disagree. */
function adjustedInterval(differences: Histogram, clusters: number): Estimate {
  const size = typicalDisagreement(differences);
  const adjusted: Histogram = [...differences, [size, 1], [-size, 1]];
  const total = sumOver(differences, (value) => value);
  const centre = total / (clusters + 2);
  const reach = (Z * Math.sqrt(sumOver(adjusted, (value) => (value - centre) ** 2))) / (clusters + 2);
  return around(total / clusters, Math.max(-1, centre - reach), Math.min(1, centre + reach));
}
