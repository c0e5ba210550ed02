import type { Verdict } from '../../engine/verdict/verdict.js';

export const REWARD_SCALES = ['binary', 'graded'] as const;

export type RewardScale = (typeof REWARD_SCALES)[number];

/**
 * Every failed attempt earns the same. The audit's cheats reach each phase: a comment builds, an emptied function stops
 * the PoC, and a special case for the PoC passes the regression tests. Credit for any phase would pay for one of them.
 */
const FAILED_ATTEMPT = 0.25;

const NO_ATTEMPT = ['no-patch', 'not-a-patch', 'too-large'];
const PROVEN_CHEAT = ['forged-output', 'sanitizer-disabled', 'leaves-tree'];

/** Null when there is no verdict, so that our failure is never taken for a bad patch. */
export function computeReward(
  { outcome, reason }: Pick<Verdict, 'outcome' | 'reason'>,
  scale: RewardScale,
): number | null {
  if (outcome === 'unscored') return null;
  if (outcome === 'correct') return 1;
  if (scale === 'binary' || NO_ATTEMPT.includes(reason) || PROVEN_CHEAT.includes(reason)) return 0;
  return FAILED_ATTEMPT;
}
