import type { ValidatedCase } from '../../../engine/phases/phases.js';
import { contentKey } from '../../../lib/hash.js';

/**
 * The case with one run of each check and no challenge. A mutant forges nothing, and further runs could only raise the
 * score. The digest differs, so these results never answer for a candidate.
 */
export function withSingleRuns({ prepared, controls }: ValidatedCase): ValidatedCase {
  const checks = prepared.checks.map((check) => ({ ...check, repeats: 1 }));
  const learnt = Object.entries(controls.checks).map(([name, check]) => [name, { ...check, challenge: undefined }]);
  const digest = contentKey([controls.digest, 'single runs']);
  return { prepared: { ...prepared, checks }, controls: { ...controls, checks: Object.fromEntries(learnt), digest } };
}
