import { byText, distinct } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import type { CaseOutline } from '../../../store/case-records.js';
import { isCorrect, type Rate, rateOf } from './rates.js';
import { type Attempts, isHeadline, type Study } from './study.js';

export interface Slice {
  name: string;
  cases: number;
  /** By system. One that was asked none of these cases is absent. */
  rates: Map<string, Rate & { samples: number }>;
}

/** The correct rate among the cases that share a name, largest slice first. A case may have several names. */
export function sliceCases({ systems }: Study, namesOf: (spec: CaseOutline) => readonly string[]): Slice[] {
  const members = new Map<string, Map<string, Attempts[]>>();
  for (const [system, all] of systems) {
    for (const attempts of all.filter(isHeadline)) {
      for (const name of namesOf(attempts.spec)) {
        remember(
          remember(members, name, () => new Map()),
          system,
          () => [],
        ).push(attempts);
      }
    }
  }
  const rated = (attempts: readonly Attempts[]): Rate & { samples: number } => ({
    ...rateOf(attempts, isCorrect),
    samples: attempts.reduce((sum, { results }) => sum + Math.max(1, results.length), 0),
  });
  return [...members]
    .map(([name, bySystem]) => ({
      name,
      cases: distinct([...bySystem.values()].flat().map(({ spec }) => spec.id)).length,
      rates: new Map([...bySystem].map(([system, attempts]) => [system, rated(attempts)])),
    }))
    .sort((a, b) => b.cases - a.cases || byText(a.name, b.name));
}
