/** One cluster, such as one system's samples for one case. A cluster without samples counts for nothing. */
export interface Tally {
  readonly successes: number;
  readonly samples: number;
}

export interface Totals extends Tally {
  clusters: number;
  /** Clusters with at least one success. */
  solvedClusters: number;
}

/** Per-sample and per-cluster counts side by side: L-AVRBench's #samples and #IDs. */
export function totalsOf(tallies: readonly Tally[]): Totals {
  const totals = { successes: 0, samples: 0, clusters: 0, solvedClusters: 0 };
  for (const { successes, samples } of sampled(tallies)) {
    totals.successes += successes;
    totals.samples += samples;
    totals.clusters++;
    if (successes > 0) totals.solvedClusters++;
  }
  return totals;
}

/** Checks the tallies and leaves out the empty ones. */
export function sampled(tallies: readonly Tally[]): Tally[] {
  for (const tally of tallies) requireTally(tally);
  return tallies.filter(({ samples }) => samples > 0);
}

export function requireTally({ successes, samples }: Tally): void {
  if (!Number.isInteger(successes) || !Number.isInteger(samples) || successes < 0 || successes > samples) {
    throw new RangeError(`${successes} successes of ${samples} samples is not a count`);
  }
}
