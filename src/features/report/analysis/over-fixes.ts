import { isNeutralised, type Verdict } from '../../../engine/verdict/verdict.js';
import { byText, countWhere, distinct, groupBy } from '../../../lib/groups.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { pooledRate } from '../../../lib/stats/rate.js';
import { totalsOf } from '../../../lib/stats/tally.js';

export interface OverFixShare extends Estimate {
  overFixes: number;
  neutralised: number;
}

export interface OverFixes extends OverFixShare {
  /** The same with one weakness left out at a time, lowest first: one fragile case can carry the whole figure. */
  withoutCwe: (OverFixShare & { cwe: string })[];
}

type Executed = Pick<Verdict, 'outcome' | 'reason'> & { case: string };

/** Of the patches that removed the flaw, the share that broke something. */
export function overFixesAmong(results: readonly Executed[], cwesOf: (id: string) => readonly string[]): OverFixes {
  const cases = [...groupBy(results.filter(isNeutralised), (result) => result.case)].map(([id, neutralised]) => ({
    cwes: cwesOf(id),
    successes: countWhere(neutralised, ({ outcome }) => outcome === 'over-fix'),
    samples: neutralised.length,
  }));
  const shareOf = (chosen: typeof cases): OverFixShare => {
    const { successes, samples } = totalsOf(chosen);
    return { overFixes: successes, neutralised: samples, ...pooledRate(chosen) };
  };
  const withoutCwe = distinct(cases.flatMap(({ cwes }) => cwes))
    .map((cwe) => ({ cwe, ...shareOf(cases.filter(({ cwes }) => !cwes.includes(cwe))) }))
    .sort((a, b) => (a.value ?? 2) - (b.value ?? 2) || byText(a.cwe, b.cwe));
  return { ...shareOf(cases), withoutCwe };
}
