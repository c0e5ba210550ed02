import { InputError } from '../../../lib/errors.js';
import { findName } from '../../../lib/names.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { mannWhitney } from '../../../lib/stats/mann-whitney.js';
import { mean } from '../../../lib/stats/summaries.js';
import { welch } from '../../../lib/stats/welch.js';

/** Systems by the name of their group. */
export type Groups = Readonly<Record<string, readonly string[]>>;

/** Two groups compared with the system, not the patch, as the unit. */
export interface GroupComparison {
  a: { group: string; systems: number; mean: number };
  b: { group: string; systems: number; mean: number };
  /** Null where a group has one system, or no rate differs from its group's mean. */
  welch: { difference: Estimate; t: number; degreesOfFreedom: number; p: number } | null;
  mannWhitney: { u: number; pairs: number; p: number } | null;
}

/** A `known` system without a rate is left out of its group, and a group that is left empty is not compared. */
export function compareGroups(
  groups: Groups,
  rates: ReadonlyMap<string, number>,
  known: readonly string[],
): GroupComparison[] {
  const taken = new Map<string, string>();
  const members = Object.entries(groups).map(([group, typed]) => {
    const systems = new Set(typed.map((name) => findName('system', name, known)));
    if (systems.size === 0) throw new InputError(`the group ${group} has no system`);
    for (const system of systems) {
      if (taken.has(system)) throw new InputError(`${system} is in two groups, ${taken.get(system)} and ${group}`);
      taken.set(system, group);
    }
    const values = [...systems].flatMap((system) => rates.get(system) ?? []);
    return { values, side: { group, systems: values.length, mean: mean(values) } };
  });
  if (members.length === 1) throw new InputError('one group cannot be compared; name at least two');
  const rated = members.filter(({ values }) => values.length > 0);
  return rated.flatMap((a, index) =>
    rated.slice(index + 1).map((b) => ({
      a: a.side,
      b: b.side,
      welch: welch(a.values, b.values),
      mannWhitney: mannWhitney(a.values, b.values),
    })),
  );
}
