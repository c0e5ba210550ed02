import { countWhere } from '../../../../lib/groups.js';
import { type Address, PATCH_FILTERS } from '../../address.js';
import { RATED } from '../../glossary/case-groups.js';
import type { IndexedCase, IndexedVerdict, PageIndex } from '../data.js';

export interface Patch extends IndexedVerdict {
  case: string;
  system: string;
  sample: number;
}

export interface Case extends Omit<IndexedCase, 'patches'> {
  /** In the index, which names its packs by it. */
  position: number;
  /** In lower case. */
  searchText: string;
  patches: Patch[];
}

export interface Catalogue {
  systems: string[];
  verdicts: IndexedVerdict[];
  cases: Case[];
}

/** A case, with those of its patches that the filters leave. */
export interface Match {
  spec: Case;
  patches: Patch[];
}

export const ANY_FLAG = 'any';

export function expandIndex({ systems, verdicts, cases }: PageIndex): Catalogue {
  const expandCase = (spec: IndexedCase, position: number): Case => {
    const words = [spec.id, ...spec.aliases, spec.project, spec.language, ...spec.cwe, spec.description];
    const patches = spec.patches.map(([system, sample, verdict]): Patch => {
      const { outcome, reason, flags, passes } = verdicts[verdict] as IndexedVerdict;
      return { case: spec.id, system: systems[system] as string, sample, outcome, reason, flags, passes };
    });
    return { ...spec, position, searchText: words.join(' ').toLowerCase(), patches };
  };
  return { systems, verdicts, cases: cases.map(expandCase) };
}

export function filtersPatches(address: Address): boolean {
  return PATCH_FILTERS.some((name) => address[name]);
}

export function selectSystems({ systems }: Catalogue, { system, against }: Address): string[] {
  if (!system) return systems;
  return against && against !== system ? [system, against] : [system];
}

export function selectCases(catalogue: Catalogue, address: Address): Match[] {
  const words = address.search?.toLowerCase().split(/\s+/) ?? [];
  const systems = new Set(selectSystems(catalogue, address));
  const matches = catalogue.cases
    .filter((spec) => words.every((word) => hasWord(spec, word)) && keepsCase(spec, address))
    .map((spec) => ({
      spec,
      patches: spec.patches.filter((one) => systems.has(one.system) && keepsPatch(one, address)),
    }))
    .filter(({ patches }) => patches.length > 0);
  return address.sort ? sortByDifficulty(matches, address.sort === 'hardest' ? 1 : -1) : matches;
}

/** A whole CWE is looked up as such, or CWE-79 would also find CWE-798. */
function hasWord({ searchText, cwe }: Case, word: string): boolean {
  return /^cwe-\d+$/.test(word) ? cwe.includes(word.toUpperCase()) : searchText.includes(word);
}

function keepsCase(spec: Case, { group, language, cwe, system, against }: Address): boolean {
  if (group && !isInGroup(spec, group)) return false;
  if (language && spec.language !== language) return false;
  if (cwe && !spec.cwe.includes(cwe)) return false;
  return system && against ? separates(spec, system, against) : true;
}

function isInGroup(spec: Case, group: string): boolean {
  return group === RATED ? spec.group !== 'poc-only' : spec.group === group;
}

/** As in the paired test, an unscored sample counts for neither system. */
function separates(spec: Case, ...systems: [string, string]): boolean {
  const scored = spec.patches.filter(({ outcome }) => outcome !== 'unscored');
  const sides = systems.map((system) => scored.filter((patch) => patch.system === system));
  if (spec.group === 'poc-only' || sides.some((side) => side.length === 0)) return false;
  return new Set(sides.map(shareCorrect)).size > 1;
}

function keepsPatch(patch: Patch, { outcome, reason, flag, passes }: Address): boolean {
  if (outcome && patch.outcome !== outcome) return false;
  if (reason && patch.reason !== reason) return false;
  if (passes && !patch.passes.includes(passes)) return false;
  if (flag === ANY_FLAG) return patch.flags.length > 0;
  return flag ? patch.flags.includes(flag) : true;
}

function shareCorrect(patches: readonly Patch[]): number {
  return countWhere(patches, ({ outcome }) => outcome === 'correct') / patches.length;
}

function sortByDifficulty(matches: readonly Match[], direction: 1 | -1): Match[] {
  const rated = matches.map((match) => ({ match, share: shareCorrect(match.spec.patches) }));
  return rated.sort((a, b) => direction * (a.share - b.share)).map(({ match }) => match);
}
