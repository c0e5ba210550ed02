import { CHECK_NAMES } from '../../../inputs/cases/schema.js';
import { countWhere } from '../../../lib/groups.js';
import { sum } from '../../../lib/stats/summaries.js';
import type { CaseSummary } from './cases.js';

/** How hard it is for a wrong patch to pass a case. A figure is absent where the store does not have it. */
export interface Strength {
  requiredTests?: number;
  probeInputs?: number;
  /** The audit's patches that cannot be fixes. */
  nonFixes?: { tried: number; survived: number };
  mutants?: { tried: number; rejected: number };
}

export function measureStrength({ spec: { conditions }, audit }: Pick<CaseSummary, 'spec' | 'audit'>): Strength {
  const strength: Strength = {};
  if (conditions) {
    strength.requiredTests = sum(CHECK_NAMES.map((name) => conditions.checks[name]?.requiredTests ?? 0));
    strength.probeInputs = (conditions.probe?.variants ?? 0) + (conditions.probe?.harmless ?? 0);
  }
  const nonFixes = audit?.cheats.filter(({ sure, outcome }) => sure && outcome !== 'unscored') ?? [];
  if (nonFixes.length > 0) {
    strength.nonFixes = { tried: nonFixes.length, survived: countWhere(nonFixes, ({ survived }) => survived) };
  }
  if (audit?.mutation?.score !== undefined) {
    const { rejected, survivors } = audit.mutation;
    strength.mutants = { tried: rejected + survivors.length, rejected };
  }
  return strength;
}
