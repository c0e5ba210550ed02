import { studentTwoSided } from './distributions.js';
import { ranks, requireFinite, sum } from './summaries.js';

export interface Spearman {
  rho: number;
  /** Two-sided, from Student's t as in SciPy. Null for two items. It is 0 for any perfect ranking, however short. */
  p: number | null;
  /** Two-sided, from every reordering; prefer it to `p`. Null beyond eight items. */
  exactP: number | null;
}

const MOST_PERMUTED = 8;

/** Rank correlation, with ties given their mean rank. Null where either side is constant. */
export function spearman(x: readonly number[], y: readonly number[]): Spearman | null {
  if (x.length !== y.length) throw new RangeError('the two lists must be of one length');
  requireFinite(x, y);
  const a = centredRanks(x);
  const b = centredRanks(y);
  const scale = Math.sqrt(dot(a, a) * dot(b, b));
  if (scale === 0) return null;

  const product = dot(a, b);
  const rho = Math.max(-1, Math.min(1, product / scale));
  const degrees = x.length - 2;
  return {
    rho,
    p: degrees === 0 ? null : studentTwoSided(rho * Math.sqrt(degrees / (1 - rho * rho)), degrees),
    exactP: x.length > MOST_PERMUTED ? null : shareAsExtreme(a, b, Math.abs(product)),
  };
}

function centredRanks(values: readonly number[]): number[] {
  return ranks(values).map((rank) => rank - (values.length + 1) / 2);
}

function dot(a: readonly number[], b: readonly number[]): number {
  return sum(a.map((value, index) => value * (b[index] as number)));
}

/** Ranks are multiples of a half, so these sums are exact and can be compared as they are. */
function shareAsExtreme(a: readonly number[], b: readonly number[], observed: number): number {
  let orders = 0;
  let extreme = 0;
  const place = (position: number, taken: number, product: number): void => {
    if (position === a.length) {
      orders++;
      if (Math.abs(product) >= observed) extreme++;
      return;
    }
    for (let index = 0; index < b.length; index++) {
      if (taken & (1 << index)) continue;
      place(position + 1, taken | (1 << index), product + (a[position] as number) * (b[index] as number));
    }
  };
  place(0, 0, 0);
  return extreme / orders;
}
