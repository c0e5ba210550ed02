/**
 * A few clusters say little about how alike their rows are. So the data are joined by one imagined cluster whose rows
 * all deviate together, by one half: the worst that a rate can do. It decides when nothing varies, and fades as
 * variation is seen.
 */
const IMAGINED_SQUARE = 0.25;

export interface Spread {
  /** The sum, over clusters, of the square of the cluster's summed deviations. */
  clusterSquares: number;
  /** The sum, over rows, of the squared deviation. */
  rowSquares: number;
  /** The size of the cluster that a typical row is in. */
  clusterSize: number;
}

/**
 * How many rows are worth one independent observation: the variance under resampling of clusters over the variance
 * under resampling of rows. Both have a closed form, so nothing is drawn. Exactly 1 for clusters of one row.
 */
export function designEffect({ clusterSquares, rowSquares, clusterSize }: Spread): number {
  if (clusterSize === 1) return 1;
  const imagined = IMAGINED_SQUARE * clusterSize;
  return Math.max(1, (clusterSquares + imagined * clusterSize) / (rowSquares + imagined));
}
