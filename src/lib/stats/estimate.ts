/** A figure with its 95% interval. What the data leave undefined is null, never NaN or infinite. */
export interface Estimate {
  readonly value: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

export const NO_ESTIMATE: Estimate = Object.freeze({ value: null, low: null, high: null });

/** The share that a 95% interval leaves out on each side. */
export const TAIL = 0.025;

/** The normal quantile that leaves `TAIL` above it. */
export const Z = 1.959963984540054;

/** Adjusted intervals are not centred on their value, so at an extreme they must be stretched to hold it. */
export function around(value: number, low: number, high: number): Estimate {
  return { value, low: Math.min(low, value), high: Math.max(high, value) };
}
