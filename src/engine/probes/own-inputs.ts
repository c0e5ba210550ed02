// The inputs that a probe makes from one candidate's code.
import { groupBy, inTurn } from '../../lib/groups.js';
import { withBuilt } from '../phases/build.js';
import type { ValidatedCase } from '../phases/phases.js';
import type { Patch } from '../prepare/prepared-case.js';
import { type Behaviour, type Difference, fingerprint, kindOf } from './behaviour.js';
import { compare, rulesOf } from './comparison.js';
import type { DifferingInput, Trial } from './confirm.js';
import { type ProbeControls, stableAmong } from './controls.js';
import { newLiterals } from './literals.js';
import type { ProbeInput } from './probe.js';
import { type Prober, withProber } from './runner.js';
import { splice } from './splices.js';

export interface OwnInput {
  input: ProbeInput;
  isUnusual: boolean;
}

const FEWEST_INPUTS = 48;

export async function makeOwnInputs(validated: ValidatedCase, patch: Patch): Promise<OwnInput[]> {
  const { prepared, controls } = validated;
  if (patch.key === prepared.reference.key) return [];
  const { probe } = rulesOf(validated);
  const { inputs } = controls.probe as ProbeControls;
  const seeds = inputs.filter(({ input }) => probe.seeds.includes(input));
  seeds.sort((a, b) => a.input.length - b.input.length);
  const byKind = inTurn([...groupBy(seeds, ({ demand }) => kindOf(demand)).values()]).map(({ input }) => input);
  const literals = await newLiterals(patch.changes, prepared.spec.language);
  const { worded, stretched } = splice(literals, byKind, Math.max(FEWEST_INPUTS, probe.inputs));
  const known = new Set(inputs.map(({ input }) => input));
  return [
    // Only the case can tell a word that must keep working from one that a longer deny list may hold.
    ...worded.map((input) => ({ input, isUnusual: probe.unusual === undefined })),
    ...stretched.map((input) => ({ input, isUnusual: true })),
  ].filter(({ input }) => !known.has(input));
}

/** What the reference fix does is never wrong, so most candidates need no other version built. */
export async function unlikeReference(
  validated: ValidatedCase,
  candidate: Prober,
  own: readonly OwnInput[],
): Promise<OwnInput[]> {
  if (own.length === 0) return [];
  const { prepared, controls } = validated;
  const inputs = own.map(({ input }) => input);
  const expected = await withBuilt(prepared, prepared.reference, controls.build, (built) =>
    withProber(built, rulesOf(validated), (reference) => reference.run(inputs)),
  );
  const seen = await candidate.run(inputs.slice(0, expected.length));
  const differs = (index: number): boolean =>
    fingerprint(seen[index] as Behaviour) !== fingerprint(expected[index] as Behaviour);
  return own.slice(0, seen.length).filter((_own, index) => differs(index));
}

/** Holds these inputs to what the controls ask of theirs: a demand, and the same behaviour on every run. */
export async function findOwnDifferences(
  { versions, candidate }: Trial,
  suspects: readonly OwnInput[],
): Promise<DifferingInput[]> {
  const found: DifferingInput[] = [];
  for (const [areUnusual, some] of groupBy(suspects, ({ isUnusual }) => isUnusual)) {
    const inputs = some.map(({ input }) => input);
    const differing = (await compare(versions, candidate, inputs, areUnusual)).filter(({ difference }) => difference);
    const stable = new Set((await stableAmong(versions, differing)).map(({ input }) => input));
    for (const { input, difference } of differing) {
      if (stable.has(input)) found.push({ input, difference: difference as Difference });
    }
  }
  return found;
}
