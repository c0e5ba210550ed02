import { remember } from '../memo.js';
import { binomialMass, binomialTail, normalQuantile, normalTail } from './distributions.js';
import { differencesOf, type PairedTally, typicalDisagreement } from './pairs.js';
import { sumOver } from './summaries.js';

export interface PowerOptions {
  /** Two-sided; 0.05 by default. For one of many comparisons, divide by their number. */
  alpha?: number;
  /** 0.8 by default. */
  power?: number;
}

export interface DetectableDifference {
  /** Null where the clusters are too few for any difference to be significant. */
  difference: number | null;
  alpha: number;
  power: number;
}

/** Up to this many expected disagreements, power is summed exactly. Beyond, the normal approximation is as good. */
const MOST_SUMMED = 100;

/** The smallest true difference that the paired test would likely find, for systems as noisy as these two. */
export function detectableDifference(pairs: readonly PairedTally[], options: PowerOptions = {}): DetectableDifference {
  const differences = differencesOf(pairs);
  const clusters = sumOver(differences, () => 1);
  // Several samples a cluster are treated as one sample on a smaller scale, with the same mean square.
  const size = typicalDisagreement(differences);
  const disagreement = sumOver(differences, (value) => (value / size) ** 2) / Math.max(1, clusters);
  const planned = detectableDifferenceFor(clusters, Math.min(1, disagreement), options);
  return { ...planned, difference: planned.difference === null ? null : planned.difference * size };
}

/**
 * The same for planning, with one sample a cluster. `disagreement` is the share of clusters that just one of the two
 * systems solves; 0 gives the best case, where the better system never loses.
 */
export function detectableDifferenceFor(
  clusters: number,
  disagreement: number,
  { alpha = 0.05, power = 0.8 }: PowerOptions = {},
): DetectableDifference {
  if (!(alpha > 0 && alpha < 1 && power > 0 && power < 1)) throw new RangeError('alpha and power must be in (0, 1)');
  if (!(disagreement >= 0 && disagreement <= 1)) throw new RangeError('disagreement must be between 0 and 1');
  if (!Number.isInteger(clusters) || clusters < 0) throw new RangeError(`${clusters} clusters is not a count`);
  // With fewer, even winning them all is not significant.
  if (clusters < Math.log2(2 / alpha)) return { difference: null, alpha, power };

  const powerAt = mcNemarPower(clusters, alpha);
  let missed = 0;
  let found = 1;
  while (found - missed > 1e-4 * found) {
    const middle = (missed + found) / 2;
    // Systems cannot differ by more than they disagree.
    if (powerAt(middle, Math.max(disagreement, middle)) >= power) found = middle;
    else missed = middle;
  }
  return { difference: found, alpha, power };
}

function mcNemarPower(clusters: number, alpha: number): (difference: number, disagreement: number) => number {
  const z = normalQuantile(1 - alpha / 2);
  const thresholds = new Map<number, number>();
  const winsNeeded = (disagreements: number): number => {
    let wins = Math.ceil(disagreements / 2);
    while (binomialTail(wins, disagreements, 0.5) > alpha / 2) wins++;
    return wins;
  };
  return (difference, disagreement) => {
    const expected = clusters * disagreement;
    if (expected > MOST_SUMMED) {
      const missing = z * Math.sqrt(expected) + 1 - clusters * difference;
      return normalTail(missing / Math.sqrt(expected - clusters * difference ** 2));
    }
    const chanceOfWin = (1 + difference / disagreement) / 2;
    let power = 0;
    for (let count = 1; count <= Math.min(clusters, 2 * MOST_SUMMED); count++) {
      const chance = binomialMass(count, clusters, disagreement);
      if (chance < 1e-8) continue;
      const needed = remember(thresholds, count, () => winsNeeded(count));
      power += chance * binomialTail(needed, count, chanceOfWin);
    }
    return power;
  };
}
