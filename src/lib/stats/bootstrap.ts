import { normalTail, studentQuantile } from './distributions.js';
import { around, type Estimate, NO_ESTIMATE, TAIL } from './estimate.js';
import { DEFAULT_SEED, type Random, seededRandom, shuffleInPlace } from './random.js';
import { quantile, requireFinite } from './summaries.js';

/** What one cluster adds to each of the totals that a statistic needs. Every cluster lists the same totals. */
export type ClusterSums = readonly number[];

/** Null, NaN and infinities all mean that the statistic is undefined for these totals. */
export type Statistic = (totals: Float64Array) => number | null;

export interface BootstrapOptions {
  seed?: number;
  replicates?: number;
}

/** More clusters than this are dealt at random into this many blocks, which are as independent as the clusters. */
const MOST_BLOCKS = 1000;

/**
 * Any function of totals, with a percentile interval from resampling whole clusters. The interval is null where
 * resampling shows no spread, as with one cluster. Rates, differences and kappa have better intervals of their own.
 *
 * @example clusteredBootstrap(cases.map((c) => [c.dollars, c.fixes]), ([dollars, fixes]) => dollars / fixes)
 */
export function clusteredBootstrap(
  clusters: readonly ClusterSums[],
  statistic: Statistic,
  { seed = DEFAULT_SEED, replicates = 2000 }: BootstrapOptions = {},
): Estimate {
  const width = clusters[0]?.length;
  if (width === undefined) return NO_ESTIMATE;
  for (const cluster of clusters) {
    if (cluster.length !== width) throw new RangeError('every cluster must list the same totals');
    requireFinite(cluster);
  }
  const random = seededRandom(seed);
  const count = Math.min(clusters.length, MOST_BLOCKS);
  const blocks = deal(clusters, count, width, random);

  const weights = new Float64Array(count).fill(1);
  const value = statistic(totalsOf(blocks, weights));
  if (!isDefined(value)) return NO_ESTIMATE;

  const draws: number[] = [];
  for (let replicate = 0; replicate < replicates; replicate++) {
    weights.fill(0);
    for (let drawn = 0; drawn < count; drawn++) (weights[Math.floor(random.uniform() * count)] as number)++;
    const draw = statistic(totalsOf(blocks, weights));
    if (isDefined(draw)) draws.push(draw);
  }
  return percentileInterval(value, Float64Array.from(draws).sort(), count);
}

function percentileInterval(value: number, sorted: Float64Array, clusters: number): Estimate {
  const unbounded = { value, low: null, high: null };
  if (clusters < 2 || sorted.length === 0) return unbounded;
  // Plain percentiles are too narrow for few clusters. These are Hesterberg's, expanded to match a t interval.
  const tail = normalTail(Math.sqrt(clusters / (clusters - 1)) * studentQuantile(1 - TAIL, clusters - 1));
  const low = quantile(sorted, tail);
  const high = quantile(sorted, 1 - tail);
  return high - low <= 1e-12 * Math.abs(value) ? unbounded : around(value, low, high);
}

/** One column a total, one row a block. Sorting first makes the deal independent of the order of the input. */
function deal(clusters: readonly ClusterSums[], count: number, width: number, random: Random): Float64Array[] {
  const deck = clusters.toSorted(compareSums);
  shuffleInPlace(random, deck);
  return Array.from({ length: width }, (_, total) => {
    const column = new Float64Array(count);
    deck.forEach((cluster, index) => {
      (column[index % count] as number) += cluster[total] as number;
    });
    return column;
  });
}

function totalsOf(columns: readonly Float64Array[], weights: Float64Array): Float64Array {
  const totals = new Float64Array(columns.length);
  columns.forEach((column, index) => {
    let total = 0;
    for (let block = 0; block < column.length; block++) total += (column[block] as number) * (weights[block] as number);
    totals[index] = total;
  });
  return totals;
}

function compareSums(a: ClusterSums, b: ClusterSums): number {
  for (let index = 0; index < a.length; index++) {
    if (a[index] !== b[index]) return (a[index] as number) < (b[index] as number) ? -1 : 1;
  }
  return 0;
}

function isDefined(value: number | null): value is number {
  return Number.isFinite(value);
}
