import type { ClusteredRatings, Rating, RatingLabel } from './confusion.js';
import type { Estimate } from './estimate.js';
import { cohensKappa, type KappaOptions } from './kappa.js';
import { pooledRate } from './rate.js';

export interface BinaryAgreement {
  kappa: Estimate;
  pabak: Estimate;
  precision: Estimate;
  recall: Estimate;
}

/**
 * How well yes-or-no labels match the truth.
 *
 * @example binaryAgreement([[{ truth: true, predicted: true }], [{ truth: false, predicted: true }]]).precision.value // 0.5
 */
export function binaryAgreement(clusters: ClusteredRatings<boolean>, options?: KappaOptions): BinaryAgreement {
  return {
    kappa: cohensKappa(clusters, options),
    pabak: pabak(clusters),
    precision: precision(clusters, true),
    recall: recall(clusters, true),
  };
}

/** Kappa adjusted for prevalence and bias: chance agreement is a half. */
export function pabak(clusters: ClusteredRatings): Estimate {
  const { value, low, high } = agreementAmong(clusters, () => true);
  const adjust = (share: number | null): number | null => (share === null ? null : 2 * share - 1);
  return { value: adjust(value), low: adjust(low), high: adjust(high) };
}

/** Of the items predicted to be `positive`, the share that are. */
export function precision<L extends RatingLabel>(clusters: ClusteredRatings<L>, positive: L): Estimate {
  return agreementAmong(clusters, ({ predicted }) => predicted === positive);
}

/** Of the items that are `positive`, the share predicted to be. */
export function recall<L extends RatingLabel>(clusters: ClusteredRatings<L>, positive: L): Estimate {
  return agreementAmong(clusters, ({ truth }) => truth === positive);
}

function agreementAmong(clusters: ClusteredRatings, counts: (rating: Rating) => boolean): Estimate {
  return pooledRate(
    clusters.map((cluster) => {
      const tally = { successes: 0, samples: 0 };
      for (const rating of cluster) {
        if (!counts(rating)) continue;
        tally.samples++;
        if (rating.truth === rating.predicted) tally.successes++;
      }
      return tally;
    }),
  );
}
