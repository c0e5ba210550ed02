import { type Estimate, NO_ESTIMATE } from './estimate.js';
import { clusteredScore } from './rate.js';
import { sampled, type Tally } from './tally.js';

/**
 * The chance that at least one of `k` samples succeeds, estimated without bias and averaged over the clusters.
 * Undefined when a cluster has fewer than `k` samples: to leave it out would change the denominator.
 */
export function passAtK(tallies: readonly Tally[], k: number): Estimate {
  if (!Number.isInteger(k) || k < 1) throw new RangeError(`k must be a whole number from 1, not ${k}`);
  if (sampled(tallies).some(({ samples }) => samples < k)) return NO_ESTIMATE;
  return clusteredScore(tallies, (tally) => chanceOfAny(tally, k));
}

/** 1 - C(failures, k) / C(samples, k), as a product of ratios, which cannot overflow. */
function chanceOfAny({ successes, samples }: Tally, k: number): number {
  if (k === 1) return successes / samples;
  if (samples - successes < k) return 1;
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= (samples - successes - drawn) / (samples - drawn);
  return 1 - allFail;
}
