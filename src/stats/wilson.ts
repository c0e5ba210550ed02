import { type Estimate, NO_ESTIMATE, Z } from './estimate.js';
import { requireTally } from './tally.js';

/**
 * A proportion of independent trials, with Wilson's score interval.
 *
 * @example wilson(8, 112) // { value: 0.071, low: 0.037, high: 0.135 }
 */
export function wilson(successes: number, samples: number): Estimate {
  requireTally({ successes, samples });
  return samples === 0 ? NO_ESTIMATE : wilsonAround(successes / samples, samples);
}

/** The same for an effective sample size, which need not be whole. */
export function wilsonAround(rate: number, size: number): Estimate {
  const centre = rate * size + (Z * Z) / 2;
  const reach = Z * Math.sqrt(size * rate * (1 - rate) + (Z * Z) / 4);
  const total = size + Z * Z;
  return {
    value: rate,
    low: rate === 0 ? 0 : Math.max(0, (centre - reach) / total),
    high: rate === 1 ? 1 : Math.min(1, (centre + reach) / total),
  };
}
