import { clusteredBootstrap } from './bootstrap.js';
import { type Estimate, NO_ESTIMATE } from './estimate.js';
import { mannWhitney } from './mann-whitney.js';
import { spearman } from './spearman.js';
import { quantile } from './summaries.js';

export interface Distribution {
  count: number;
  /** Null without a value. */
  quartiles: [number, number, number] | null;
  /** The share in each tenth of the range from 0 to 1. */
  histogram: number[];
}

export interface Separation {
  passing: Distribution;
  failing: Distribution;
  /** The area that the two histograms share: 1 when they are alike. */
  overlap: number | null;
  /** The chance that a passing item outscores a failing one, with a clustered interval. A half is a coin's. */
  auc: Estimate;
  /** The same among the items of one cluster, where the cluster's difficulty cannot help. */
  aucWithin: number | null;
  spearman: number | null;
}

interface Item {
  value: number;
  passes: boolean;
}

const BINS = 10;
/** The interval resamples counts in this many steps of the score. */
const STEPS = 100;

export function measureSeparation(clusters: readonly (readonly Item[])[]): Separation {
  const valuesOf = (items: readonly Item[], passes: boolean): number[] =>
    items.flatMap((item) => (item.passes === passes ? item.value : []));
  const test = (items: readonly Item[]): { u: number; pairs: number } =>
    mannWhitney(valuesOf(items, true), valuesOf(items, false)) ?? { u: 0, pairs: 0 };
  const all = clusters.flat();
  const passing = distributionOf(valuesOf(all, true));
  const failing = distributionOf(valuesOf(all, false));
  const whole = test(all);
  const within = clusters
    .map(test)
    .reduce((sum, one) => ({ u: sum.u + one.u, pairs: sum.pairs + one.pairs }), { u: 0, pairs: 0 });
  if (whole.pairs === 0) return { passing, failing, overlap: null, auc: NO_ESTIMATE, aucWithin: null, spearman: null };
  return {
    passing,
    failing,
    overlap: passing.histogram.reduce((sum, share, bin) => sum + Math.min(share, failing.histogram[bin] as number), 0),
    auc: { ...aucInterval(clusters, all), value: whole.u / whole.pairs },
    aucWithin: within.pairs === 0 ? null : within.u / within.pairs,
    spearman:
      spearman(
        all.map(({ value }) => value),
        all.map(({ passes }) => Number(passes)),
      )?.rho ?? null,
  };
}

function distributionOf(values: readonly number[]): Distribution {
  const sorted = Float64Array.from(values).sort();
  const histogram = Array<number>(BINS).fill(0);
  for (const value of values) (histogram[Math.min(BINS - 1, Math.floor(value * BINS))] as number) += 1 / values.length;
  return {
    count: values.length,
    quartiles: values.length === 0 ? null : [quantile(sorted, 0.25), quantile(sorted, 0.5), quantile(sorted, 0.75)],
    histogram,
  };
}

function aucInterval(clusters: readonly (readonly Item[])[], all: readonly Item[]): Estimate {
  // Steps by rank, so that scores which crowd together stay apart.
  const sorted = Float64Array.from(all, ({ value }) => value).sort();
  const stepOf = new Map([...sorted].map((value, rank) => [value, Math.floor((STEPS * rank) / sorted.length)]));
  const counts = clusters.map((items) => {
    const own = Array<number>(2 * STEPS).fill(0);
    for (const { value, passes } of items) (own[2 * (stepOf.get(value) as number) + Number(passes)] as number)++;
    return own;
  });
  return clusteredBootstrap(
    counts,
    (totals) => {
      let wins = 0;
      let failing = 0;
      let passing = 0;
      for (let step = 0; step < STEPS; step++) {
        const failed = totals[2 * step] as number;
        const passed = totals[2 * step + 1] as number;
        wins += passed * (failing + failed / 2);
        failing += failed;
        passing += passed;
      }
      return wins / (failing * passing);
    },
    { replicates: 500 },
  );
}
