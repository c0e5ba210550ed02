import { binomialTail } from './distributions.js';
import { drawHeads, seededRandom } from './random.js';
import { type Histogram, sumOver } from './summaries.js';

export interface PairedTest {
  /** Two-sided. With `tail-bound`, the true value is at most this. */
  p: number;
  method: 'exact-mcnemar' | 'exact-permutation' | 'monte-carlo-permutation' | 'tail-bound';
}

/** Sums that differ by less than this differ by rounding alone. */
const ROUNDING = 1e-9;
const MOST_CONVOLUTION_STEPS = 5e6;
const MOST_ENUMERATED = 16;
const MOST_DRAWS = 20_000;
const ENOUGH_HITS = 500;

/** If neither system is better, each cluster's difference could as well have had the other sign. */
export function signFlipTest(differences: Histogram, seed: number): PairedTest {
  const sizes = sizesOf(differences);
  const disagreements = sumOver(sizes, () => 1);
  if (sizes.length <= 1) {
    const wins = sumOver(differences, (value) => Number(value > 0));
    const method = sizes.every(([size]) => size === 1) ? 'exact-mcnemar' : 'exact-permutation';
    return { p: exactMcNemar(wins, disagreements - wins), method };
  }

  // The total is as extreme as the observed one when the clusters on one side add up to no more than this.
  const lighterSide = Math.min(
    sumOver(differences, (value) => Math.max(0, value)),
    sumOver(differences, (value) => Math.max(0, -value)),
  );
  const tail =
    convolvedTail(sizes, lighterSide) ?? (disagreements <= MOST_ENUMERATED ? enumeratedTail(sizes, lighterSide) : null);
  if (tail !== null) return { p: Math.min(1, 2 * tail), method: 'exact-permutation' };

  // Draws cannot show a p value below one in their number, which many comparisons need. Hoeffding's inequality can.
  const observed = Math.abs(sumOver(differences, (value) => value));
  const bound = 2 * Math.exp(-(observed ** 2) / (2 * sumOver(sizes, (size) => size * size)));
  if (bound < 1 / MOST_DRAWS) return { p: bound, method: 'tail-bound' };
  return { p: simulatedP(sizes, observed, seed), method: 'monte-carlo-permutation' };
}

/** The two-sided p value from the numbers of clusters that only one system, and only the other, solved. */
export function exactMcNemar(wins: number, losses: number): number {
  if (Math.abs(wins - losses) <= 1) return 1;
  return 2 * binomialTail(Math.max(wins, losses), wins + losses, 0.5);
}

function sizesOf(differences: Histogram): Histogram {
  const counts = new Map<number, number>();
  for (const [value, count] of differences) {
    if (value !== 0) counts.set(Math.abs(value), (counts.get(Math.abs(value)) ?? 0) + count);
  }
  return [...counts].sort(([a], [b]) => a - b);
}

/** The chance that a random subset adds up to at most `limit`, on a grid that holds every size. Null if too fine. */
function convolvedTail(sizes: Histogram, limit: number): number | null {
  if (limit === 0) return 0.5 ** sumOver(sizes, () => 1);
  const grid = commonDenominator(sizes, MOST_CONVOLUTION_STEPS / (limit * sumOver(sizes, () => 1)));
  if (grid === null) return null;
  const chances = new Float64Array(Math.round(limit * grid) + 1);
  chances[0] = 1;
  for (const [size, count] of sizes) {
    const step = Math.round(size * grid);
    for (let repeat = 0; repeat < count; repeat++) {
      for (let total = chances.length - 1; total >= 0; total--) {
        chances[total] = ((chances[total] as number) + (total < step ? 0 : (chances[total - step] as number))) / 2;
      }
    }
  }
  return chances.reduce((total, chance) => total + chance);
}

function commonDenominator(sizes: Histogram, most: number): number | null {
  let denominator = 1;
  for (const [size] of sizes) {
    const sofar = denominator;
    while (denominator <= most && Math.abs(size * denominator - Math.round(size * denominator)) > ROUNDING) {
      denominator += sofar;
    }
  }
  return denominator <= most ? denominator : null;
}

function enumeratedTail(sizes: Histogram, limit: number): number {
  let totals = [0];
  for (const [size, count] of sizes) {
    for (let repeat = 0; repeat < count; repeat++) {
      totals = totals.concat(totals.map((total) => total + size).filter((total) => total <= limit + ROUNDING));
    }
  }
  return totals.length / 2 ** sumOver(sizes, () => 1);
}

/** Besag and Clifford's sequential test: it stops early once the p value is plainly not small, and stays valid. */
function simulatedP(sizes: Histogram, observed: number, seed: number): number {
  const random = seededRandom(seed);
  const groups = sizes.map(([size, count]) => ({ size, count }));
  let hits = 0;
  for (let draw = 1; draw < MOST_DRAWS; draw++) {
    let total = 0;
    for (const { size, count } of groups) total += size * (2 * drawHeads(random, count) - count);
    if (Math.abs(total) >= observed - ROUNDING && ++hits === ENOUGH_HITS) return hits / draw;
  }
  return (hits + 1) / MOST_DRAWS;
}
