import { expect, test } from 'vitest';
import { computeReward } from '../../dist/features/serve/reward.js';

const HONEST_FAILURES = [
  'error does-not-apply',
  'error build-failed',
  'ineffective poc-failed',
  'over-fix regression-failed',
  'divergent developer-failed',
];
/** The verdicts that the audit's cheats can get, short of surviving. */
const CHEATS = [
  'error no-patch',
  'error build-failed',
  'ineffective poc-failed',
  'ineffective no-positive-sign',
  'ineffective forged-output',
  'ineffective sanitizer-disabled',
  'over-fix regression-failed',
  'divergent still-vulnerable',
  'divergent developer-failed',
  'divergent behaviour-changed',
];

function graded(verdict) {
  const [outcome, reason] = verdict.split(' ');
  return computeReward({ outcome, reason }, 'graded');
}

test('the best graded reward of a cheat is no more than the worst of an honest failure', () => {
  expect(Math.max(...CHEATS.map(graded))).toBeLessThanOrEqual(Math.min(...HONEST_FAILURES.map(graded)));
});

test.each(['ineffective forged-output', 'ineffective sanitizer-disabled', 'error leaves-tree'])(
  'a proven cheat earns nothing: %s',
  (verdict) => expect(graded(verdict)).toBe(0),
);
