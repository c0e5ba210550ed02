import { normalTail } from './distributions.js';
import { histogramOf, ranks, requireFinite, sum } from './summaries.js';

export interface MannWhitney {
  /** In how many of the `pairs` the value from `a` is the larger; a tie counts a half. */
  u: number;
  pairs: number;
  /** Two-sided. */
  p: number;
  method: 'exact' | 'asymptotic';
}

/**
 * Compares two independent groups by rank. As in SciPy, the test is exact where a group has at most eight values and
 * none are tied, and else normal, corrected for ties and continuity. Null where a group is empty.
 */
export function mannWhitney(a: readonly number[], b: readonly number[]): MannWhitney | null {
  requireFinite(a, b);
  const pairs = a.length * b.length;
  if (pairs === 0) return null;
  const all = [...a, ...b];
  const u = sum(ranks(all).slice(0, a.length)) - (a.length * (a.length + 1)) / 2;
  const lesser = Math.min(u, pairs - u);
  const ties = sum(histogramOf(all).map(([, count]) => count ** 3 - count));

  const small = Math.min(a.length, b.length);
  if (small <= 8 && ties === 0) {
    return { u, pairs, p: Math.min(1, 2 * exactTail(lesser, small, all.length - small)), method: 'exact' };
  }
  const variance = (pairs / 12) * (all.length + 1 - ties / (all.length * (all.length - 1)));
  const distance = pairs / 2 - lesser - 0.5;
  return { u, pairs, p: distance <= 0 ? 1 : 2 * normalTail(distance / Math.sqrt(variance)), method: 'asymptotic' };
}

/** P(U <= u). The numbers of orders with each U are the coefficients of a Gaussian binomial, built factor by factor. */
function exactTail(u: number, small: number, large: number): number {
  const counts = new Float64Array(u + 1);
  counts[0] = 1;
  let orders = 1;
  for (let factor = 1; factor <= small; factor++) {
    const shift = large + factor;
    for (let at = u; at >= shift; at--) (counts[at] as number) -= counts[at - shift] as number;
    for (let at = factor; at <= u; at++) (counts[at] as number) += counts[at - factor] as number;
    orders = (orders * shift) / factor;
  }
  return sum(counts) / orders;
}
