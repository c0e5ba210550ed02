import { byText } from '../../../lib/groups.js';
import { spearman } from '../../../lib/stats/spearman.js';

/** How a cheaper signal orders the systems, against their executed rates. */
export interface Ranking {
  /** Spearman's. Null where either side ranks all systems alike. */
  rho: number | null;
  p: number | null;
  /** Best first, by execution. */
  systems: { system: string; execution: number; signal: number }[];
}

export function rankAgainst(executed: ReadonlyMap<string, number>, signals: ReadonlyMap<string, number>): Ranking {
  const systems = [...executed]
    .flatMap(([system, execution]) => {
      const signal = signals.get(system);
      return signal === undefined ? [] : [{ system, execution, signal }];
    })
    .sort((a, b) => b.execution - a.execution || byText(a.system, b.system));
  const found = spearman(
    systems.map(({ execution }) => execution),
    systems.map(({ signal }) => signal),
  );
  return { rho: found?.rho ?? null, p: found?.exactP ?? found?.p ?? null, systems };
}
