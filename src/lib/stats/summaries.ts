/** Adds in ascending order, so that not even the last digit depends on the order of the input. */
export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (const value of Float64Array.from(values).sort()) total += value;
  return total;
}

/** `values` must not be empty. */
export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** Distinct values in ascending order, each with how often it occurs. */
export type Histogram = readonly (readonly [value: number, count: number])[];

/** Per-case figures take few distinct values: counting them makes later work small, and free of the input's order. */
export function histogramOf(values: Iterable<number>): Histogram {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => a - b);
}

/** The sum of `term` over every occurrence of every value. */
export function sumOver(histogram: Histogram, term: (value: number) => number): number {
  return histogram.reduce((total, [value, count]) => total + count * term(value), 0);
}

/** Interpolates as NumPy does by default. `sorted` must not be empty. */
export function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)] as number;
  const above = sorted[Math.ceil(position)] as number;
  return below + (above - below) * (position % 1);
}

/** Ranks from 1. Tied values share the mean of their ranks. */
export function ranks(values: readonly number[]): number[] {
  const rankOf = new Map<number, number>();
  let below = 0;
  for (const [value, count] of histogramOf(values)) {
    rankOf.set(value, below + (count + 1) / 2);
    below += count;
  }
  return values.map((value) => rankOf.get(value) as number);
}

/** A NaN would spread silently into a report, so it is refused where it enters. */
export function requireFinite(...lists: readonly (readonly number[])[]): void {
  if (!lists.every((list) => list.every(Number.isFinite))) throw new RangeError('every value must be a finite number');
}
