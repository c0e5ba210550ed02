// A difference counts only when it shows again, beside fresh runs of the vulnerable and the fixed code.
import type { ProbeFinding } from '../verdict/evidence.js';
import { type Difference, describeBehaviour } from './behaviour.js';
import { type Comparison, compare, type Versions } from './comparison.js';
import type { ProbeInput } from './probe.js';
import type { Prober } from './runner.js';
import { shrink } from './shrink.js';

export interface DifferingInput {
  input: ProbeInput;
  difference: Difference;
}

export interface Counterexample extends Comparison {
  /** False when it shows only after the inputs before it. */
  isAlone: boolean;
}

export interface Trial {
  versions: Versions;
  candidate: Prober;
  shrinkTrials: number;
}

const MOST_CONFIRMED = 5;

/** The worst of these differences that shows again on its own, minimised. */
export async function confirmAlone(
  { versions, candidate, shrinkTrials }: Trial,
  differing: readonly DifferingInput[],
): Promise<Counterexample | undefined> {
  for (const { input, difference } of [...differing].sort(worstFirst).slice(0, MOST_CONFIRMED)) {
    const isUnusual = difference === 'unusual';
    const tryAgain = (inputs: ProbeInput[]): Promise<Comparison[]> => compare(versions, candidate, inputs, isUnusual);
    const [found] = await tryAgain([input]);
    if (!found?.difference || (found.difference === 'unusual') !== isUnusual) continue;
    const isAlike = (other: Comparison): boolean => other.difference === found.difference && isOfSameKind(other, found);
    const hangs = found.candidate.status === null || found.base.status === null;
    const shortest = await shrink(
      input,
      hangs ? 0 : shrinkTrials,
      async (attempts) => (await tryAgain(attempts)).find(isAlike)?.input,
    );
    const [shrunk] = shortest === input ? [] : await tryAgain([shortest]);
    return { ...(shrunk && isAlike(shrunk) ? shrunk : found), isAlone: true };
  }
  return undefined;
}

/** A patch may keep state from one input to the next, as a global regular expression does. */
export async function confirmInOrder(
  { versions, candidate }: Trial,
  differing: readonly DifferingInput[],
  all: readonly ProbeInput[],
): Promise<Counterexample | undefined> {
  const suspects = new Set(differing.map(({ input }) => input));
  const again = await compare(versions, candidate, all);
  const [found] = again.filter((one) => isFailure(one) && suspects.has(one.input)).sort(worstFirst);
  return found && { ...found, isAlone: false };
}

export function isFailure({ difference }: { difference: Difference | undefined }): boolean {
  return difference !== undefined && difference !== 'unusual';
}

export function describeCounterexample(found: Counterexample, differing: number, of: number): ProbeFinding {
  return {
    input: found.input,
    isAlone: found.isAlone,
    vulnerable: describeBehaviour(found.base),
    reference: describeBehaviour(found.reference),
    candidate: describeBehaviour(found.candidate),
    differing,
    of,
  };
}

function isOfSameKind(a: Comparison, b: Comparison): boolean {
  return a.demand?.kind === b.demand?.kind;
}

function worstFirst(a: Pick<Comparison, 'input' | 'difference'>, b: Pick<Comparison, 'input' | 'difference'>): number {
  const byFlaw = Number(b.difference === 'still-vulnerable') - Number(a.difference === 'still-vulnerable');
  return byFlaw || a.input.length - b.input.length;
}
