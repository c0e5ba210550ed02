import { studentQuantile } from './distributions.js';
import { around, type Estimate, NO_ESTIMATE, TAIL } from './estimate.js';
import { sum } from './summaries.js';

/** One case: the share of its samples that a judge calls correct and, if the case was drawn, the share that is. */
export interface Predicted {
  predicted: number;
  truth?: number;
}

const mean = (values: readonly number[]): number => sum(values) / values.length;

/**
 * Prediction-powered inference (Angelopoulos et al., "Prediction-Powered Inference"): the judge's rate on all cases,
 * plus its mean error on a simple random sample of them. The sample is part of the whole, which gives the variance
 * Var(truth) / N + (1 / n - 1 / N) Var(error).
 */
export function correctedRate(cases: readonly Predicted[]): Estimate {
  const drawn = cases.flatMap(({ predicted, truth }) =>
    truth === undefined ? [] : [{ truth, error: truth - predicted }],
  );
  if (drawn.length < 2) return NO_ESTIMATE;
  const errors = drawn.map(({ error }) => error);
  const estimate = mean(cases.map(({ predicted }) => predicted)) + mean(errors);
  // A small sample often shows no error at all. Each variance gets its two extremes as well, as in Agresti and Coull.
  const variance = (values: number[]): number => {
    const middle = mean(values);
    return sum(values.map((value) => (value - middle) ** 2)) / (values.length - 1);
  };
  const spread = Math.sqrt(
    variance([...drawn.map(({ truth }) => truth), 0, 1]) / cases.length +
      (1 / drawn.length - 1 / cases.length) * variance([...errors, -1, 1]),
  );
  const margin = studentQuantile(1 - TAIL, drawn.length - 1) * spread;
  const clamp = (value: number): number => Math.min(1, Math.max(0, value));
  return around(clamp(estimate), clamp(estimate - margin), clamp(estimate + margin));
}
