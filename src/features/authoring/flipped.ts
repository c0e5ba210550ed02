import { requireBuild } from '../../engine/controls/controls.js';
import { withBuilt } from '../../engine/phases/build.js';
import type { Observation } from '../../engine/phases/observation.js';
import { type Check, NO_PATCH, type Patch, type PreparedCase } from '../../engine/prepare/prepared-case.js';
import { literally } from '../../lib/text.js';

const TIMEOUT_SECONDS = 1800;

export interface Flips {
  /** Reported as failed before the fix, and as passed after it. */
  flipped: string[];
  /** Passed after the fix, and never reported before it: they crash the runner or need a name that the fix adds. */
  unreported: string[];
  before: Observation;
  after: Observation;
}

/** Runs a check once on each side. Throws InvalidCase if either does not build. */
export async function findFlips(prepared: PreparedCase, check: Check): Promise<Flips> {
  const run = (patch: Patch, side: 'base' | 'reference', seconds: number): Promise<Observation> =>
    withBuilt(prepared, patch, { timeoutSeconds: TIMEOUT_SECONDS }, (built) => {
      requireBuild(built, side);
      return built.run(check, seconds);
    });
  const after = await run(prepared.reference, 'reference', TIMEOUT_SECONDS);
  // The flaw may be a hang.
  const before = await run(NO_PATCH, 'base', Math.max(15, 10 * after.seconds));
  const passing = [...after.tests].flatMap(([name, status]) => (status === 'pass' ? name : []));
  return {
    flipped: passing.filter((name) => before.tests.get(name) === 'fail'),
    unreported: passing.filter((name) => !before.tests.has(name)),
    before,
    after,
  };
}

/** A pattern for `only`. Repeated names lose the number that tells them apart. */
export function exactly(names: readonly string[]): string {
  const escaped = names.map((name) => literally(name.replace(/ #\d+$/, '')));
  return `^(${[...new Set(escaped)].join('|')})$`;
}
