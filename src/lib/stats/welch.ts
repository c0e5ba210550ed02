import { studentQuantile, studentTwoSided } from './distributions.js';
import { type Estimate, TAIL } from './estimate.js';
import { mean, requireFinite, sum } from './summaries.js';

export interface Welch {
  /** The mean of `a` minus the mean of `b`. */
  difference: Estimate;
  t: number;
  degreesOfFreedom: number;
  /** Two-sided. */
  p: number;
}

/** Compares the means of two independent groups. Null where a group has fewer than two values, or neither varies. */
export function welch(a: readonly number[], b: readonly number[]): Welch | null {
  requireFinite(a, b);
  if (a.length < 2 || b.length < 2) return null;
  const first = meanOf(a);
  const second = meanOf(b);
  const variance = first.variance + second.variance;
  // Copies of 0.1 have a mean that is not quite 0.1, and so a variance that is only rounding.
  if (Math.sqrt(variance) <= 1e-12 * Math.max(Math.abs(first.mean), Math.abs(second.mean))) return null;

  const share = first.variance / variance;
  const degreesOfFreedom = 1 / (share ** 2 / (a.length - 1) + (1 - share) ** 2 / (b.length - 1));
  const value = first.mean - second.mean;
  const t = value / Math.sqrt(variance);
  const reach = studentQuantile(1 - TAIL, degreesOfFreedom) * Math.sqrt(variance);
  const difference = { value, low: value - reach, high: value + reach };
  return { difference, t, degreesOfFreedom, p: studentTwoSided(t, degreesOfFreedom) };
}

/** The mean, and the variance of that mean. */
function meanOf(values: readonly number[]): { mean: number; variance: number } {
  const centre = mean(values);
  return {
    mean: centre,
    variance: sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length,
  };
}
