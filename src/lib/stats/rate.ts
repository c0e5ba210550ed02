import { designEffect } from './design-effect.js';
import { type Estimate, NO_ESTIMATE } from './estimate.js';
import { histogramOf, sumOver } from './summaries.js';
import { sampled, type Tally } from './tally.js';
import { wilsonAround } from './wilson.js';

/**
 * The mean of the clusters' own rates, so that every cluster weighs the same. The interval is Wilson's on the
 * effective sample size, and with one sample a cluster it is Wilson's exactly.
 *
 * @example clusteredRate([{ successes: 3, samples: 5 }, { successes: 0, samples: 5 }]).value // 0.3
 */
export function clusteredRate(tallies: readonly Tally[]): Estimate {
  return clusteredScore(tallies, ({ successes, samples }) => successes / samples);
}

/** The mean of a score between 0 and 1 that each cluster earns from its samples. */
export function clusteredScore(tallies: readonly Tally[], score: (tally: Tally) => number): Estimate {
  const clusters = sampled(tallies);
  if (clusters.length === 0) return NO_ESTIMATE;
  const scores = histogramOf(clusters.map(score));
  const mean = sumOver(scores, (value) => value) / clusters.length;

  // The variance of an unweighted mean of rates goes by the harmonic mean of the sizes.
  const sizes = histogramOf(clusters.map(({ samples }) => samples));
  const clusterSize = clusters.length / sumOver(sizes, (size) => 1 / size);
  const rows = clusters.length * clusterSize;
  const clusterSquares = sumOver(scores, (value) => (clusterSize * (value - mean)) ** 2);
  return wilsonAround(mean, rows / designEffect({ clusterSquares, rowSquares: rows * mean * (1 - mean), clusterSize }));
}

/**
 * All successes over all samples, so that every sample weighs the same. For a rate under a condition, such as
 * over-fixes among the neutralised, where the clusters' sizes are themselves an outcome.
 */
export function pooledRate(tallies: readonly Tally[]): Estimate {
  // Sums of whole numbers are exact in any order.
  let hits = 0;
  let rows = 0;
  let hitSquares = 0;
  let sizeSquares = 0;
  let products = 0;
  for (const { successes, samples } of sampled(tallies)) {
    hits += successes;
    rows += samples;
    hitSquares += successes * successes;
    sizeSquares += samples * samples;
    products += successes * samples;
  }
  if (rows === 0) return NO_ESTIMATE;
  const rate = hits / rows;
  const effect = designEffect({
    clusterSquares: hitSquares - 2 * rate * products + rate * rate * sizeSquares,
    rowSquares: rows * rate * (1 - rate),
    clusterSize: sizeSquares / rows,
  });
  return wilsonAround(rate, rows / effect);
}
