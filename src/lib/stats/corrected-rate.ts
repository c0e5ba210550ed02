import { studentQuantile } from './distributions.js';
import { around, type Estimate, NO_ESTIMATE, TAIL } from './estimate.js';
import { mean, sum } from './summaries.js';

/** One case: the share of its samples that a judge calls correct and, if the case was drawn, the share that is. */
export interface Predicted {
  predicted: number;
  truth?: number;
}

const clamp = (value: number): number => Math.min(1, Math.max(0, value));

function covariance(first: readonly number[], second: readonly number[] = first): number {
  const a = mean(first);
  const b = mean(second);
  return sum(first.map((value, index) => (value - a) * ((second[index] as number) - b))) / (first.length - 1);
}

/**
 * Prediction-powered inference: the judge's rate on all N cases, plus its mean error on a simple random sample of n.
 * The judge is weighted by how well it predicts, so that a poor one does not widen the interval. The sample is part
 * of the whole, which gives the variance Var(truth) / N + (1 / n - 1 / N) Var(error).
 */
export function correctedRate(cases: readonly Predicted[]): Estimate {
  const drawn = cases.filter(({ truth }) => truth !== undefined);
  if (drawn.length < 2) return NO_ESTIMATE;
  const truths = drawn.map(({ truth }) => truth as number);
  const predictions = drawn.map(({ predicted }) => predicted);
  const weight = clamp(covariance(truths, predictions) / covariance(predictions) || 0);
  const errors = truths.map((truth, index) => truth - weight * (predictions[index] as number));
  const estimate = weight * mean(cases.map(({ predicted }) => predicted)) + mean(errors);
  // A small sample often shows no error at all. So each variance gets its two extremes as well.
  const variance =
    covariance([...truths, 0, 1]) / cases.length +
    (1 / drawn.length - 1 / cases.length) * covariance([...errors, -weight, 1]);
  const margin = studentQuantile(1 - TAIL, drawn.length - 1) * Math.sqrt(variance);
  return around(clamp(estimate), clamp(estimate - margin), clamp(estimate + margin));
}
