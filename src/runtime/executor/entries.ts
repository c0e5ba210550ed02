import type { Prediction } from '../../inputs/predictions/prediction.js';
import type { StagedPredictions } from '../../store/staged-predictions.js';

export async function* onlyForCases(
  cases: readonly { id: string }[],
  predictions: AsyncIterable<Prediction>,
): AsyncGenerator<Prediction> {
  const ids = new Set(cases.map(({ id }) => id));
  for await (const prediction of predictions) if (ids.has(prediction.case)) yield prediction;
}

export function warnOfReplacements(staged: StagedPredictions, warn: (message: string) => void): void {
  const replaced = staged.replacements();
  const [first] = replaced;
  if (first) {
    const example = `sample ${first.sample} of ${first.case} by ${first.system}`;
    const others = replaced.length > 1 ? ` and ${replaced.length - 1} more` : '';
    warn(`the store had another patch for ${example}${others}; reports now count the new one`);
  }
}
