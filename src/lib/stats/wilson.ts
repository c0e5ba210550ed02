import { type Estimate, Z } from './estimate.js';

/**
 * Wilson's score interval for a proportion. The sample size may be an effective one, which need not be whole.
 *
 * @example wilsonAround(8 / 112, 112) // { value: 0.071, low: 0.037, high: 0.135 }
 */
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
