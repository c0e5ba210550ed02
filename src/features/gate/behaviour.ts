import { withBuilt } from '../../engine/phases/build.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { NO_PATCH, resolvePatch } from '../../engine/prepare/prepared-case.js';
import { type Behaviour, crashed, describeBehaviour, fingerprint } from '../../engine/probes/behaviour.js';
import { literalsOfFix, stableAmong, withSides } from '../../engine/probes/controls.js';
import { growCorpus, type TriedInput, tryOnBoth } from '../../engine/probes/corpus.js';
import { type Probe, quoted } from '../../engine/probes/probe.js';
import type { FileChange } from '../../lib/diff/changes.js';

export interface ChangedInput {
  /** In quotes and with escapes. */
  input: string;
  base: string;
  head: string;
}

export interface Probed {
  tried: number;
  /** How many inputs that did not show the flaw on the base behave otherwise now. */
  changedCount: number;
  /** The shortest of them, seeds first. */
  changed: ChangedInput[];
  /** The shortest inputs on which the branch crashes or shows the flaw. */
  unsafe: ChangedInput[];
}

const MOST_LISTED = 10;

/** With no reference fix, a probe cannot say which change is intended. So it only lists them. */
export async function compareBehaviour(
  { prepared, controls }: ValidatedCase,
  probe: Probe,
  code: readonly FileChange[],
): Promise<Probed> {
  const patch = await resolvePatch(code, prepared);
  return withBuilt(prepared, patch, controls.build, (reference) =>
    withBuilt(prepared, NO_PATCH, controls.build, (base) =>
      withSides({ base, reference }, { probe, detectsLeaks: false }, async (sides) => {
        const vocabulary = { seeds: probe.seeds, ofFix: literalsOfFix({ ...prepared, reference: patch }), fuzzed: [] };
        const { pool } = await growCorpus(sides, await tryOnBoth(sides, probe.seeds), vocabulary, probe.inputs);
        const isUnsafe = (seen: Behaviour): boolean => crashed(seen) || (sides.signs.flaw?.test(seen.output) ?? false);
        const listed = async (some: TriedInput[]): Promise<ChangedInput[]> => {
          const rank = ({ input }: TriedInput): number => (probe.seeds.includes(input) ? -1 : input.length);
          const stable = await stableAmong(sides, some.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_LISTED));
          return stable.map((one) => ({
            input: quoted(one.input),
            base: describeBehaviour(one.base),
            head: describeBehaviour(one.reference),
          }));
        };
        const changed = pool.filter(
          (one) => !isUnsafe(one.base) && fingerprint(one.base) !== fingerprint(one.reference),
        );
        const unsafe = pool.filter((one) => isUnsafe(one.reference) && one.reference.status !== null);
        return {
          tried: pool.length,
          changedCount: changed.length,
          changed: await listed(changed),
          unsafe: await listed(unsafe),
        };
      }),
    ),
  );
}
