import { withBuilt } from '../phases/build.js';
import type { ValidatedCase } from '../phases/phases.js';
import { NO_PATCH } from '../prepare/prepared-case.js';
import { asUnusual, type Difference, findDifference } from './behaviour.js';
import { withSides } from './controls.js';
import { type ProbeSides, type TriedInput, tryOnBoth } from './corpus.js';
import type { ProbeRun } from './driver.js';
import { allowForOtherFixes, withOtherFixes } from './other-fixes.js';
import type { Probe, ProbeInput } from './probe.js';
import type { Prober, ProberRules } from './runner.js';

/** Every version that a candidate is compared with. */
export interface Versions extends ProbeSides {
  others: Prober[];
}

export interface Comparison extends TriedInput {
  candidate: ProbeRun;
  difference: Difference | undefined;
}

export function rulesOf({ prepared, controls }: ValidatedCase): ProberRules {
  return { probe: prepared.probe as Probe, detectsLeaks: controls.probe?.detectsLeaks ?? false };
}

/** Builds the vulnerable code and the case's fixes anew. */
export function withVersions<T>(validated: ValidatedCase, use: (versions: Versions) => Promise<T>): Promise<T> {
  const { prepared, controls } = validated;
  const rules = rulesOf(validated);
  return withBuilt(prepared, prepared.reference, controls.build, (reference) =>
    withBuilt(prepared, NO_PATCH, controls.build, (base) =>
      withSides({ base, reference }, rules, (sides) =>
        withOtherFixes(prepared, controls.build, rules, (others) => use({ ...sides, others })),
      ),
    ),
  );
}

/** Runs inputs on every version and on the candidate. With `areUnusual`, none of them counts as ordinary use. */
export async function compare(
  versions: Versions,
  candidate: Prober,
  inputs: readonly ProbeInput[],
  areUnusual = false,
): Promise<Comparison[]> {
  const tried = await tryOnBoth(versions, inputs);
  const seen = await candidate.run(inputs.slice(0, tried.length));
  const judge = (one: TriedInput, index: number): Comparison => {
    const run = seen[index] as ProbeRun;
    const demand = one.demand && areUnusual ? asUnusual(one.demand) : one.demand;
    return { ...one, demand, candidate: run, difference: demand && findDifference(run, demand, versions.signs) };
  };
  const compared = tried.slice(0, seen.length).map(judge);
  if (!compared.some(({ difference }) => difference)) return compared;
  return (await allowForOtherFixes(versions.others, compared, versions.signs)).map(judge);
}
