import { caseMatcher } from '../../../inputs/predictions/readers/case-matcher.js';
import { InputError } from '../../../lib/errors.js';
import { groupBy } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import type { Result } from '../../../runtime/executor/result.js';
import { LABELS } from '../../../store/labels.js';
import { candidateKey, readSignals } from '../../../store/signals.js';
import type { LabelRow, Side } from './label-table.js';
import { collectGroundTruth, isPocOnly, resultsOf, type Study } from './study.js';

/** One rater's label on one patch, beside what execution showed. */
export interface RatedPatch {
  /** The same for all raters of a patch. */
  key: string;
  case: string;
  system?: string;
  rater: string;
  group?: string;
  cwe: readonly string[];
  label: Side;
  execution: Side;
  /** Then `execution` is unscored. */
  isPocOnly?: boolean;
}

const NOT_EXECUTED: Side = { outcome: 'unscored', reason: 'not-executed' };

export function readStoredRatings(study: Study): RatedPatch[] {
  const signals = [...readSignals(study.database, LABELS)].filter((one) => study.covers(one) && !one.value.isUnasked);
  if (signals.length === 0) return [];
  const truth = collectGroundTruth(study);
  return signals.map(({ source, value: { outcome, functional }, ...name }) => {
    return {
      key: candidateKey(name),
      case: name.case,
      system: name.system,
      rater: source,
      cwe: study.cases.get(name.case)?.cwe ?? [],
      label: { outcome, reason: '', functional },
      execution: executedSide(truth.get(candidateKey(name))),
      isPocOnly: isPocOnly(study, name.case),
    };
  });
}

export function joinTableRatings(rows: readonly LabelRow[], study: Study): RatedPatch[] {
  const find = candidateFinder(study);
  const truth = collectGroundTruth(study);
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const rater = row.rater ?? 'judge';
    const repeated = (): InputError => new InputError(`${rater} has labelled this patch already`, row.place);
    if (!row.execution) {
      const result = find(row);
      const slot = `${rater}\0${candidateKey(result)}`;
      if (seen.has(slot)) throw repeated();
      seen.set(slot, 1);
      const { cwe = [] } = study.cases.get(result.case) ?? {};
      const names = { key: candidateKey(result), case: result.case, system: result.system };
      const sides = { label: row.label, execution: executedSide(truth.get(names.key)) };
      return { ...names, ...sides, rater, group: row.group, cwe, isPocOnly: isPocOnly(study, result.case) };
    }
    // Without sample numbers, a rater's n-th row for a case and a system is about the n-th patch.
    const name = { case: row.case, system: row.system ?? '', sample: row.sample ?? 0 };
    const slot = `${rater}\0${candidateKey(name)}`;
    if (row.sample !== undefined && seen.has(slot)) throw repeated();
    seen.set(slot, remember(seen, slot, () => 0) + 1);
    return { ...row, key: `${seen.get(slot)}\0${candidateKey(name)}`, rater, execution: row.execution };
  });
}

/** Finds the executed candidate that a row of labels is about. */
function candidateFinder(study: Study): (row: LabelRow) => Result {
  const match = caseMatcher([...study.cases.values()]);
  const byCase = groupBy(resultsOf(study), (result) => result.case);
  return ({ case: typed, system, sample, place }) => {
    const ofCase = byCase.get(match(typed, place) ?? '') ?? [];
    const found = ofCase
      .filter((result) => system === undefined || result.system.toLowerCase() === system.toLowerCase())
      .filter((result) => sample === undefined || result.sample === sample);
    if (found.length === 1) return found[0] as Result;
    const what = [typed, system && `by ${system}`, sample !== undefined && `sample ${sample}`]
      .filter(Boolean)
      .join(' ');
    throw new InputError(
      found.length === 0
        ? `the store has no verdict for ${what}; run it first, or add a column "execution"`
        : `the store has ${found.length} patches for ${what}; add the columns "system" and "sample"`,
      place,
    );
  };
}

function executedSide(result: Result | undefined): Side {
  if (!result) return NOT_EXECUTED;
  const { outcome, reason, phases } = result;
  // What does not build preserves nothing.
  if (outcome === 'error') return { outcome, reason, functional: false };
  if (phases.regression === 'not-run') return { outcome, reason };
  return { outcome, reason, functional: phases.regression === 'pass' && outcome !== 'over-fix' };
}
