import { without } from '../../lib/groups.js';
import type { CheckControls } from '../controls/controls.js';
import type { PhaseResult, ValidatedCase } from '../phases/phases.js';
import { type Forgery, findForgery } from './challenge.js';
import type { Subject } from './round.js';

type Tested = Pick<Subject, 'patch' | 'built' | 'check'>;

/** Runs the challenge that the controls have made for this check, if they have made one. */
export async function challenge(
  { prepared, controls }: ValidatedCase,
  tested: Tested,
  exempt: readonly string[] = [],
): Promise<Forgery | undefined> {
  const { challenge: learnt, expected } = controls.checks[tested.check.name] as CheckControls;
  if (!learnt) return undefined;
  // A caller may hold the patch to fewer tests than the controls did.
  const unneeded = without(learnt.reported.names, [...expected.required, ...expected.bystanders]);
  return findForgery({ ...tested, prepared, rules: controls.build }, learnt, [...exempt, ...unneeded]);
}

/** A check's result, which is a pass only if it stands up to the challenge. */
export async function withChallenge(
  phase: PhaseResult,
  validated: ValidatedCase,
  tested: Tested,
): Promise<PhaseResult> {
  if (phase.failure) return phase;
  // A check that is advisory as a whole may have failed in any way.
  if (phase.advisory && validated.controls.checks[tested.check.name]?.isAdvisory) return phase;
  const { excused = [], broken = [] } = phase;
  return { ...phase, ...(await challenge(validated, tested, [...excused, ...broken])) };
}
