import { countWhere, groupBy } from '../../../lib/groups.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { clusteredRate } from '../../../lib/stats/rate.js';
import { type Tally, totalsOf } from '../../../lib/stats/tally.js';
import type { Result } from '../../../runtime/executor/result.js';
import type { Attempts } from './study.js';

/** `rate` is the mean of the cases' own rates, with its 95% interval. All three are null without a case. */
export interface Rate {
  /** Of samples. */
  count: number;
  rate: number | null;
  low: number | null;
  high: number | null;
}

export type Criterion = (result: Result) => boolean;

/** Of a verdict or of a label. */
export function isCorrect({ outcome }: Pick<Result, 'outcome'>): boolean {
  return outcome === 'correct';
}

/** A missing prediction is one failed sample. */
export function tallyOf({ results }: Attempts, holds: Criterion): Tally {
  return { successes: countWhere(results, holds), samples: Math.max(1, results.length) };
}

export function rateOf(attempts: readonly Attempts[], holds: Criterion): Rate {
  const tallies = attempts.map((one) => tallyOf(one, holds));
  const { value, low, high } = clusteredRate(tallies);
  return { count: totalsOf(tallies).successes, rate: value, low, high };
}

/** The same rate for anything that hangs on a case. A case without an item does not count. */
export function rateByCase<Item extends { case: string }>(
  items: readonly Item[],
  holds: (item: Item) => boolean,
): Estimate {
  const cases = [...groupBy(items, (item) => item.case).values()];
  return clusteredRate(cases.map((own) => ({ successes: countWhere(own, holds), samples: own.length })));
}

export function asEstimate({ rate, low, high }: Rate): Estimate {
  return { value: rate, low, high };
}
