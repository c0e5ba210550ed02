import { type ClusteredRatings, confusionOf, type RatingLabel } from './confusion.js';
import { designEffect } from './design-effect.js';
import { around, type Estimate, NO_ESTIMATE, TAIL } from './estimate.js';
import { DEFAULT_SEED, drawGamma, seededRandom } from './random.js';
import { histogramOf, quantile, sumOver } from './summaries.js';

export interface KappaOptions {
  seed?: number;
  replicates?: number;
}

/** Imagined rows spread evenly over the table. For two labels that is Jeffreys' half a row in each cell. */
const IMAGINED_ROWS = 2;

/**
 * Cohen's kappa for any number of labels. Undefined where both raters give one and the same label throughout; 0 where
 * only one of them is constant.
 *
 * The interval comes from tables drawn around the observed one, shrunk to its effective sample size. Unlike resampled
 * tables, these can fill a cell that happens to be empty, so a few perfect rows do not look like certainty.
 */
export function cohensKappa(
  clusters: ClusteredRatings,
  { seed = DEFAULT_SEED, replicates = 4000 }: KappaOptions = {},
): Estimate {
  const { labels, counts } = confusionOf(clusters);
  if (labels.length < 2) return NO_ESTIMATE;
  const cells = counts.flat();
  const observed = summarise(cells, labels.length);
  const effect = kappaDesignEffect(clusters, labels, observed);

  const random = seededRandom(seed);
  const shapes = cells.map((count) => count / effect + IMAGINED_ROWS / cells.length);
  const draws = Float64Array.from({ length: replicates }, () => {
    const table = shapes.map((shape) => drawGamma(random, shape));
    return summarise(table, labels.length).kappa;
  }).sort();
  return around(observed.kappa, quantile(draws, TAIL), quantile(draws, 1 - TAIL));
}

interface Summary {
  kappa: number;
  rows: number;
  /** The agreement to expect by chance. */
  chance: number;
  truthTotals: number[];
  predictedTotals: number[];
}

function summarise(cells: readonly number[], size: number): Summary {
  const truthTotals = new Array<number>(size).fill(0);
  const predictedTotals = new Array<number>(size).fill(0);
  let rows = 0;
  let agreed = 0;
  cells.forEach((count, cell) => {
    const truth = Math.floor(cell / size);
    (truthTotals[truth] as number) += count;
    (predictedTotals[cell % size] as number) += count;
    rows += count;
    if (truth === cell % size) agreed += count;
  });
  const products = truthTotals.reduce((total, count, label) => total + count * (predictedTotals[label] as number), 0);
  const kappa = Math.min(1, (agreed * rows - products) / (rows * rows - products));
  return { kappa, rows, chance: products / (rows * rows), truthTotals, predictedTotals };
}

/** A row's deviation is its influence on kappa (Fleiss, Cohen and Everitt), in units of one disagreement. */
function kappaDesignEffect(clusters: ClusteredRatings, labels: readonly RatingLabel[], summary: Summary): number {
  if (clusters.every((cluster) => cluster.length <= 1)) return 1;
  const { kappa, rows, chance, truthTotals, predictedTotals } = summary;
  const asTruth = new Map(labels.map((label, index) => [label, truthTotals[index]]));
  const asPredicted = new Map(labels.map((label, index) => [label, predictedTotals[index]]));
  // Takes whole-number sums, which are exact in any order.
  const deviation = (size: number, agreed: number, margins: number): number =>
    agreed - ((1 - kappa) * margins) / rows - size * (kappa - chance * (1 - kappa));

  const ofRows: number[] = [];
  const ofClusters: number[] = [];
  let sizeSquares = 0;
  for (const cluster of clusters) {
    let agreed = 0;
    let margins = 0;
    for (const { truth, predicted } of cluster) {
      const agrees = Number(truth === predicted);
      const margin = (asPredicted.get(truth) as number) + (asTruth.get(predicted) as number);
      ofRows.push(deviation(1, agrees, margin));
      agreed += agrees;
      margins += margin;
    }
    ofClusters.push(deviation(cluster.length, agreed, margins));
    sizeSquares += cluster.length ** 2;
  }
  const squares = (values: number[]): number => sumOver(histogramOf(values), (value) => value * value);
  return designEffect({
    clusterSquares: squares(ofClusters),
    rowSquares: squares(ofRows),
    clusterSize: sizeSquares / rows,
  });
}
