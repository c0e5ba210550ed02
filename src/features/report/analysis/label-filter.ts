import { type CaseFilter, selectCases } from '../../../inputs/cases/filter.js';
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
  const filtersCases = Object.values(only).some((list) => list?.length);
  if (typed.length === 0 && !filtersCases) return { rows: table, study: whole };

  const match = caseMatcher([...whole.cases.values()]);
  const idOf = (row: LabelRow): string => match(row.case, row.place) ?? row.case;
  const ids = selectCaseIds(groupBy(table, idOf), whole, only);
  const wants = systemFilter(typed, table, whole);

  const rows = table.filter((row) => {
    if (!ids.has(idOf(row))) return false;
    // A row that is joined to the store gets its system from there.
    if (!row.system && !row.execution) return true;
    return wants(row.system ?? '');
  });
  if (rows.length === 0) throw new InputError('no label matches the filters', { file: table[0]?.place.file ?? '' });
  return { rows, study: narrowStudy(whole, ids, wants) };
}

/** A case is filtered by what the store and the table together say of it. */
function selectCaseIds(byCase: ReadonlyMap<string, LabelRow[]>, whole: Study, only: CaseFilter): Set<string> {
  const outlines = distinct([...whole.cases.keys(), ...byCase.keys()]).map((id) => {
    const { aliases = [], language = '', cwe = [], disclosed } = whole.cases.get(id) ?? {};
    const own = byCase.get(id) ?? [];
    return {
      id,
      language,
      disclosed,
      aliases: [...aliases, ...own.map((row) => row.case)],
      cwe: [...cwe, ...own.flatMap((row) => row.cwe)],
    };
  });
  return new Set(selectCases(outlines, only).map(({ id }) => id));
}

function systemFilter(typed: readonly string[], table: readonly LabelRow[], whole: Study): Study['wants'] {
  const known = distinct([...allSystems(whole.database), ...table.flatMap(({ system }) => system ?? [])]);
  const wanted = new Set(typed.map((name) => findName('system', name, known).toLowerCase()));
  return (system) => wanted.size === 0 || wanted.has(system.toLowerCase());
}

function narrowStudy(whole: Study, ids: ReadonlySet<string>, wants: Study['wants']): Study {
  const systems: Study['systems'] = new Map();
  for (const [system, attempts] of whole.systems) {
    const selected = attempts.filter(({ spec }) => ids.has(spec.id));
    if (wants(system)) systems.set(system, selected);
  }
  return {
    ...whole,
    cases: new Map([...whole.cases].filter(([id]) => ids.has(id))),
    systems,
    wants: (system) => whole.wants(system) && wants(system),
    covers: (one) => whole.covers(one) && ids.has(one.case) && wants(one.system),
  };
}
