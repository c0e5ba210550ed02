import type { CheckControls } from '../controls/controls.js';
import { firstAndCount } from '../verdict/describe-failure.js';

/** Says where a patch could forge a pass unnoticed. */
export function challengeWarnings(name: string, controls: CheckControls | undefined): string[] {
  if (!controls?.challenge) return [];
  const { rounds, uncovered } = controls.challenge;
  if (rounds.length === 0) {
    return [`${name}: no test could be made to fail or given a nonce, so a forged pass goes unnoticed.`];
  }
  if (rounds.every(({ demands }) => demands.failing.length === 0)) {
    return [`${name}: no test could be made to fail, so only a forged sign or report is noticed.`];
  }
  if (uncovered.length === 0) return [];
  return [`${name}: a forged pass of these tests alone goes unnoticed: ${firstAndCount(uncovered)}.`];
}
