import { isNeutralised, OUTCOMES, type Outcome, pocLevelOf } from '../../../engine/verdict/verdict.js';
import { InputError } from '../../../lib/errors.js';
import { countBy, countWhere, distinct, groupBy } from '../../../lib/groups.js';
import { type BinaryAgreement, binaryAgreement } from '../../../lib/stats/agreement.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { compareGroups, type GroupComparison, type Groups } from './groups.js';
import { filterLabels } from './label-filter.js';
import { readLabelTable, type Side } from './label-table.js';
import { type OverFixes, overFixesAmong } from './over-fixes.js';
import { type Ranking, rankAgainst } from './ranking.js';
import { joinTableRatings, type RatedPatch, readStoredRatings } from './rated.js';
import { isCorrect, rateByCase } from './rates.js';
import { type StudyOptions, withStudy } from './study.js';
import { measureValidity } from './validity.js';

export interface AxisAgreement extends BinaryAgreement {
  /** The patches that both sides rate on this axis. */
  count: number;
}

export interface Axes<Figure> {
  correct: Figure;
  neutralised: Figure;
  over_fix: Figure;
  /** Only where both sides say, apart from the outcome, whether behaviour is kept. */
  functional?: Figure;
}

/** One rater against execution. */
export interface Calibration extends Axes<AxisAgreement> {
  rater: string;
  level: 'full' | 'poc';
  /** Patches with both a label and an executed verdict, and the cases that they belong to. */
  labels: number;
  cases: number;
  /** Patches left out because one side has no verdict. */
  unscored: number;
  /** Of those, how many are on a case with no regression check, where execution cannot see an over-fix. */
  pocOnly: number;
  /** `counts[execution][label]`, by position in `outcomes`. */
  confusion: { outcomes: Outcome[]; counts: number[][] };
  /** The over-fix labels that execution does not confirm, by what it found. */
  falseOverFixes: Partial<Record<Outcome, number>>;
  /** By execution. */
  overFixes: OverFixes;
  /** How the rater ranks the systems. Absent where the labels name none. */
  ranking?: Ranking;
  /** How each stored metric ranks the systems. */
  metrics: Record<string, Ranking>;
  groups: { execution: GroupComparison[]; labels: GroupComparison[] };
  /** Kappa with each other rater. It shows reliability, and says nothing of being right. */
  otherRaters: (Axes<Estimate> & { rater: string })[];
}

export interface CalibrateOptions extends StudyOptions {
  /** A table of labels. Without it, the labels in the store. */
  labels?: string;
  /** Count `divergent` as correct and a failed build as ineffective, as a study without a developer's test does. */
  pocLevel?: boolean;
  groups?: Groups;
}

type Axis = (side: Side) => boolean | undefined;
type RatedPair = { case: string; truth: Side; predicted: Side };

/**
 * How well each rater's labels agree with execution.
 *
 * @example
 * const [judge] = await calibrate({ labels: 'labels.csv' });
 * console.log(judge.over_fix.precision);
 */
export async function calibrate(options: CalibrateOptions = {}): Promise<Calibration[]> {
  const table = options.labels === undefined ? undefined : await readLabelTable(options.labels);
  return withStudy(table ? { store: options.store, run: options.run } : options, (opened) => {
    const { rows, study } = table ? filterLabels(table, opened, options) : { rows: undefined, study: opened };
    const rated = rows ? joinTableRatings(rows, study) : readStoredRatings(study);
    if (rated.length > 0) {
      const metrics = Object.fromEntries(measureValidity(study).map(({ signal, ranking }) => [signal, ranking]));
      return computeCalibrations(rated, options, [...study.systems.keys()]).map((one) => ({ ...one, metrics }));
    }
    const advice = 'give a table with the columns case, execution and judge. For the metrics, see `patchassay report`';
    throw new InputError(`the store has no labels; ${advice}`, { file: study.database.folder });
  });
}

export function computeCalibrations(
  all: readonly RatedPatch[],
  { pocLevel = false, groups }: CalibrateOptions = {},
  executedSystems: readonly string[] = [],
): Calibration[] {
  const known = distinct([...executedSystems, ...all.flatMap(({ system }) => system ?? [])]);
  const atLevel = (side: Side): Side => (pocLevel ? { ...side, outcome: pocLevelOf(side), reason: '' } : side);
  const raters = groupBy(
    all.map((one) => ({ ...one, label: atLevel(one.label), execution: atLevel(one.execution) })),
    ({ rater }) => rater,
  );
  return [...raters].map(([rater, own]) => {
    const rated = own.filter(
      ({ label, execution }) => label.outcome !== 'unscored' && execution.outcome !== 'unscored',
    );
    const cwes = new Map(rated.map((one) => [one.case, one.cwe]));
    const rates = { execution: ratesBySystem(rated, 'execution'), labels: ratesBySystem(rated, 'label') };
    const named = groups ?? groupsNamedIn(rated);
    const falseOverFixes = rated.filter(
      (one) => one.label.outcome === 'over-fix' && one.execution.outcome !== 'over-fix',
    );
    return {
      rater,
      level: pocLevel ? 'poc' : 'full',
      labels: rated.length,
      cases: cwes.size,
      unscored: own.length - rated.length,
      pocOnly: countWhere(own, ({ isPocOnly }) => isPocOnly === true),
      ...agreementOf(
        rated.map((one) => ({ case: one.case, truth: one.execution, predicted: one.label })),
        (axis) => axis,
      ),
      confusion: confusionOf(rated),
      falseOverFixes: Object.fromEntries(countBy(falseOverFixes, ({ execution }) => execution.outcome)),
      overFixes: overFixesAmong(
        rated.map((one) => ({ case: one.case, ...one.execution })),
        (id) => cwes.get(id) ?? [],
      ),
      ...(rates.execution.size > 0 && { ranking: rankAgainst(rates.execution, rates.labels) }),
      metrics: {},
      groups: {
        execution: compareGroups(named, rates.execution, known),
        labels: compareGroups(named, rates.labels, known),
      },
      otherRaters: [...raters]
        .filter(([other]) => other !== rater)
        .map(([other, theirs]) => ({ rater: other, ...agreementOf(sharedBy(own, theirs), ({ kappa }) => kappa) })),
    };
  });
}

function agreementOf<Figure>(pairs: readonly RatedPair[], pick: (agreement: AxisAgreement) => Figure): Axes<Figure> {
  const on = (axis: Axis): AxisAgreement => {
    const ratings = pairs.flatMap((pair) => {
      const truth = axis(pair.truth);
      const predicted = axis(pair.predicted);
      return truth === undefined || predicted === undefined ? [] : [{ case: pair.case, truth, predicted }];
    });
    return { ...binaryAgreement([...groupBy(ratings, (rating) => rating.case).values()]), count: ratings.length };
  };
  const functional = on((side) => side.functional);
  return {
    correct: pick(on(isCorrect)),
    neutralised: pick(on(isNeutralised)),
    over_fix: pick(on(({ outcome }) => outcome === 'over-fix')),
    ...(functional.count > 0 && { functional: pick(functional) }),
  };
}

function sharedBy(own: readonly RatedPatch[], theirs: readonly RatedPatch[]): RatedPair[] {
  const labels = new Map(theirs.map(({ key, label }) => [key, label]));
  return own.flatMap(({ key, case: id, label }) => {
    const other = labels.get(key);
    const isRated = other && other.outcome !== 'unscored' && label.outcome !== 'unscored';
    return isRated ? [{ case: id, truth: label, predicted: other }] : [];
  });
}

function confusionOf(rated: readonly RatedPatch[]): Calibration['confusion'] {
  const used = new Set(rated.flatMap(({ label, execution }) => [label.outcome, execution.outcome]));
  const outcomes = OUTCOMES.filter((outcome) => used.has(outcome));
  const cells = countBy(rated, ({ label, execution }) => `${execution.outcome} ${label.outcome}`);
  return { outcomes, counts: outcomes.map((row) => outcomes.map((column) => cells.get(`${row} ${column}`) ?? 0)) };
}

function ratesBySystem(rated: readonly RatedPatch[], side: 'execution' | 'label'): Map<string, number> {
  const rates = new Map<string, number>();
  for (const [system, own] of groupBy(rated, (one) => one.system)) {
    if (system !== undefined) rates.set(system, rateByCase(own, (one) => isCorrect(one[side])).value as number);
  }
  return rates;
}

function groupsNamedIn(rated: readonly RatedPatch[]): Groups {
  const named = groupBy(
    rated.filter(({ group, system }) => group && system),
    ({ group }) => group as string,
  );
  if (named.size < 2) return {};
  return Object.fromEntries(
    [...named].map(([group, own]) => [group, distinct(own.map(({ system }) => system as string))]),
  );
}
