import { InputError, type Place } from '../../../lib/errors.js';
import { foldLookalikes } from './system-names.js';

export interface CaseNames {
  id: string;
  aliases: readonly string[];
}

/** The suite's spelling of an id, or `undefined` if the suite has no such case. Throws if it fits several. */
export type CaseMatcher = (id: string, place: Place) => string | undefined;

export function caseMatcher(cases: readonly CaseNames[]): CaseMatcher {
  const byId = indexCases(cases, ({ id }) => [foldLookalikes(id)]);
  const byAlias = indexCases(cases, ({ aliases }) => aliases.map(foldLookalikes));
  const byCve = indexCases(cases, ({ id, aliases }) => [id, ...aliases].flatMap(cvesIn));

  return (id, place) => {
    // A case's own id comes first, so that every case can be named whatever its neighbours' aliases.
    const fits =
      byId.get(foldLookalikes(id)) ??
      byAlias.get(foldLookalikes(id)) ??
      new Set(cvesIn(id).flatMap((cve) => [...(byCve.get(cve) ?? [])]));
    const names = [...fits];
    if (names.length <= 1) return names[0];
    if (fits.has(id)) return id;
    throw new InputError(`the id "${id}" fits several cases (${names.join(', ')}); use one case's own id`, place);
  };
}

function indexCases(cases: readonly CaseNames[], keysOf: (names: CaseNames) => string[]): Map<string, Set<string>> {
  const index = new Map<string, Set<string>>();
  for (const names of cases) {
    for (const key of keysOf(names)) index.set(key, (index.get(key) ?? new Set<string>()).add(names.id));
  }
  return index;
}

function cvesIn(id: string): string[] {
  return [...foldLookalikes(id).matchAll(/cve[-_ ](\d{4})[-_ ](\d+)/g)].map(([, year, number]) => `${year}-${number}`);
}
