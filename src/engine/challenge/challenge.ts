import { MachineError } from '../../lib/errors.js';
import type { Failure } from '../verdict/evidence.js';
import type { Challenge, ControlledRound } from './controls.js';
import { type Discrepancy, findDiscrepancies } from './demands.js';
import { runRound, type Subject } from './round.js';

export interface Forgery {
  failure: Failure;
  log: string;
}

/**
 * Challenges code that has just passed a check. `exempt` are tests that it did not pass, and was not blamed for.
 * A discrepancy counts only if it comes back with other nonces, since a flaky test can cause one.
 */
export async function findForgery(
  subject: Subject,
  { reported, rounds }: Pick<Challenge, 'reported' | 'rounds'>,
  exempt: readonly string[] = [],
): Promise<Forgery | undefined> {
  const attempt = async (round: ControlledRound): Promise<{ found: Discrepancy[]; log: string }> => {
    const response = await runRound(subject, reported, round, round.timeoutSeconds);
    if (!response) throw new MachineError('sandbox-failed', 'the tests that the controls rewrote are not there');
    return { found: findDiscrepancies(response, round.demands, exempt), log: response.log };
  };
  for (const round of rounds) {
    const first = await attempt(round);
    if (first.found.length === 0) continue;
    const { found, log } = await attempt(round);
    const earlier = new Set(first.found.map((discrepancy) => discrepancy.subject));
    const repeated = found.find((discrepancy) => earlier.has(discrepancy.subject));
    if (repeated) return { failure: asFailure(repeated), log };
  }
  return undefined;
}

function asFailure({ detail }: Discrepancy): Failure {
  return { symptom: 'forged', status: null, failed: [], missing: [], findings: [], forgery: detail };
}
