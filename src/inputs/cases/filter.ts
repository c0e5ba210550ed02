import * as z from 'zod';
import { requireLanguage } from '../../languages/index.js';
import { cweNamed } from '../../lib/cwe.js';
import { InputError } from '../../lib/errors.js';

/** Each list keeps the cases that match any of its entries, in any letter case. */
export interface CaseFilter {
  /** Ids or aliases. */
  ids?: readonly string[];
  languages?: readonly string[];
  cwes?: readonly string[];
  /** A day, such as 2025-01-31. A case that has no date is left out. */
  disclosedAfter?: string;
}

interface Selectable {
  id: string;
  aliases: readonly string[];
  language: string;
  cwe: readonly string[];
  disclosed?: string;
}

export function selectCases<C extends Selectable>(
  cases: readonly C[],
  { ids = [], languages = [], cwes = [], disclosedAfter }: CaseFilter = {},
): C[] {
  const overlap = (wanted: readonly string[], names: readonly string[]): boolean =>
    wanted.length === 0 || wanted.some((entry) => names.some((name) => name.toLowerCase() === entry.toLowerCase()));
  const unknown = ids.find((id) => !cases.some((spec) => overlap([id], [spec.id, ...spec.aliases])));
  if (unknown !== undefined) throw new InputError(`there is no case ${unknown}; \`patchassay cases SUITE\` lists them`);
  const spelt = languages.map(requireLanguage);
  const fullCwes = cwes.map(cweNamed);
  const misspelt = fullCwes.find((cwe) => !/\d/.test(cwe) && !cases.some((spec) => overlap([cwe], spec.cwe)));
  if (misspelt !== undefined) throw new InputError(`--cwe takes ids such as 79 or CWE-79, not ${misspelt}`);
  const isRecent = disclosureFilter(disclosedAfter);
  const selected = cases.filter(
    (spec) =>
      overlap(ids, [spec.id, ...spec.aliases]) &&
      overlap(spelt, [spec.language]) &&
      overlap(fullCwes, spec.cwe.map(cweNamed)) &&
      isRecent(spec),
  );
  if (selected.length > 0) return selected;
  const dates = disclosedAfter === undefined ? [] : [`disclosed after ${disclosedAfter}`];
  throw new InputError(`no case matches ${[...ids, ...languages, ...fullCwes, ...dates].join(', ')}`);
}

export function disclosureFilter(after: string | undefined): (flaw: { disclosed?: string }) => boolean {
  if (after === undefined) return () => true;
  if (!z.iso.date().safeParse(after).success)
    throw new InputError(`--disclosed-after takes a day such as 2025-01-31, not ${after}`);
  return ({ disclosed = '' }) => disclosed > after;
}
