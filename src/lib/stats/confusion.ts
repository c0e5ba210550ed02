export type RatingLabel = string | boolean;

/** One item as two raters see it. Only precision and recall care which of them is the truth. */
export interface Rating<L extends RatingLabel = RatingLabel> {
  readonly truth: L;
  readonly predicted: L;
}

/** The ratings of each cluster, such as those of all candidates for one case. */
export type ClusteredRatings<L extends RatingLabel = RatingLabel> = readonly (readonly Rating<L>[])[];

export interface Confusion<L extends RatingLabel = RatingLabel> {
  /** Every label that either rater used, sorted. */
  labels: L[];
  /** `counts[truth][predicted]`, by position in `labels`. */
  counts: number[][];
}

export function confusionOf<L extends RatingLabel>(clusters: ClusteredRatings<L>): Confusion<L> {
  const cells = new Map<L, Map<L, number>>();
  for (const cluster of clusters) {
    for (const { truth, predicted } of cluster) {
      let row = cells.get(truth);
      if (!row) {
        row = new Map();
        cells.set(truth, row);
      }
      row.set(predicted, (row.get(predicted) ?? 0) + 1);
    }
  }
  const labels = [...new Set([...cells].flatMap(([truth, row]) => [truth, ...row.keys()]))].sort();
  return { labels, counts: labels.map((truth) => labels.map((predicted) => cells.get(truth)?.get(predicted) ?? 0)) };
}
