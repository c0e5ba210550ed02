import { type Address, caseAddress, casesAddress, patchAddress } from '../address.js';
import type { SystemSummary } from '../analysis/summary.js';
import type { Cell } from '../document.js';
import { RATED } from '../glossary/case-groups.js';

export type RatedLink = (filters: Omit<Address, 'view'>) => Address;

/** Leads to just the patches that the rates count, which leaves out the cases that are PoC only. */
export function ratedLinks(summaries: readonly SystemSummary[]): RatedLink {
  const group = summaries.some(({ pocOnly }) => pocOnly.cases > 0) ? RATED : undefined;
  return (filters) => casesAddress({ group, ...filters });
}

export function caseCell(id: string, text = id): Cell {
  return { text, link: caseAddress(id) };
}

export function patchCell(patch: { case: string; system: string; sample: number }): Cell {
  const sample = patch.sample === 0 ? '' : `, sample ${patch.sample}`;
  return { text: `${patch.case} by ${patch.system}${sample}`, link: patchAddress(patch) };
}
