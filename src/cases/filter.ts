import { InputError } from '../support/errors.js';

/** Each list keeps the cases that match any of its entries, in any letter case. */
export interface CaseFilter {
  /** Ids or aliases. */
  ids?: readonly string[];
  languages?: readonly string[];
  cwes?: readonly string[];
}

interface Selectable {
  id: string;
  aliases: readonly string[];
  language: string;
  cwe: readonly string[];
}

export function selectCases<C extends Selectable>(
  cases: readonly C[],
  { ids = [], languages = [], cwes = [] }: CaseFilter = {},
): C[] {
  const overlap = (wanted: readonly string[], names: readonly string[]): boolean =>
    wanted.length === 0 || wanted.some((entry) => names.some((name) => name.toLowerCase() === entry.toLowerCase()));
  const unknown = ids.find((id) => !cases.some((spec) => overlap([id], [spec.id, ...spec.aliases])));
  if (unknown !== undefined)
    throw new InputError(`the suite has no case ${unknown}; \`patchassay cases SUITE\` lists them`);
  const fullCwes = cwes.map((cwe) => (/^\d+$/.test(cwe) ? `CWE-${cwe}` : cwe));
  const selected = cases.filter(
    (spec) =>
      overlap(ids, [spec.id, ...spec.aliases]) && overlap(languages, [spec.language]) && overlap(fullCwes, spec.cwe),
  );
  if (selected.length === 0)
    throw new InputError(`no case of the suite matches ${[...ids, ...languages, ...fullCwes].join(', ')}`);
  return selected;
}
