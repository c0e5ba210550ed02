import { selectCases } from '../../../inputs/cases/filter.js';
import { caseMatcher } from '../../../inputs/predictions/readers/case-matcher.js';
import { InputError } from '../../../lib/errors.js';
import { distinct, groupBy } from '../../../lib/groups.js';
import { findName } from '../../../lib/names.js';
import type { LabelRow } from './label-table.js';
import { allSystems, type Study, type StudyOptions } from './study.js';

/**
 * Applies the user's filters to a table of labels and to the whole study beside it. A table may name cases and systems
 * that the store lacks, so a filter may name those of either.
 */
export function filterLabels(
  table: readonly LabelRow[],
  whole: Study,
  { only = {}, systems: typed = [] }: StudyOptions,
): { rows: readonly LabelRow[]; study: Study } {
  if (typed.length === 0 && !Object.values(only).some((list) => list?.length)) return { rows: table, study: whole };
  const match = caseMatcher([...whole.cases.values()]);
  const idOf = (row: LabelRow): string => match(row.case, row.place) ?? row.case;
  const byCase = groupBy(table, idOf);
  const outlines = distinct([...whole.cases.keys(), ...byCase.keys()]).map((id) => {
    const { aliases = [], language = '', cwe = [] } = whole.cases.get(id) ?? {};
    const own = byCase.get(id) ?? [];
    return {
      id,
      language,
      aliases: [...aliases, ...own.map((row) => row.case)],
      cwe: [...cwe, ...own.flatMap((row) => row.cwe)],
    };
  });
  const ids = new Set(selectCases(outlines, only).map(({ id }) => id));

  const known = distinct([...allSystems(whole.database), ...table.flatMap(({ system }) => system ?? [])]);
  const wanted = new Set(typed.map((name) => findName('system', name, known).toLowerCase()));
  const wants = (system: string): boolean => wanted.size === 0 || wanted.has(system.toLowerCase());

  // A row that is joined to the store gets its system from there.
  const rows = table.filter(
    (row) => ids.has(idOf(row)) && (row.system || row.execution ? wants(row.system ?? '') : true),
  );
  if (rows.length === 0) throw new InputError('no label matches the filters', { file: table[0]?.place.file ?? '' });
  const study: Study = {
    ...whole,
    cases: new Map([...whole.cases].filter(([id]) => ids.has(id))),
    systems: new Map(
      [...whole.systems].flatMap(([system, all]) =>
        wants(system) ? [[system, all.filter(({ spec }) => ids.has(spec.id))]] : [],
      ),
    ),
    wants: (system) => whole.wants(system) && wants(system),
    covers: (one) => whole.covers(one) && ids.has(one.case) && wants(one.system),
  };
  return { rows, study };
}
