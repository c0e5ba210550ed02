import { counted } from '../../../lib/text.js';
import type { AxisAgreement, Calibration } from '../analysis/calibrate.js';
import type { Ranking } from '../analysis/ranking.js';
import { type Block, lead, note, table, text, warning, when } from '../document.js';
import { decimal, decimalWithInterval, percent, pValue, whole } from '../figures.js';
import { groupsTable } from './differences.js';
import { overFixBlocks } from './over-fixes.js';

const AXES = ['correct', 'neutralised', 'over_fix', 'functional'] as const;

export function calibrationBlocks(calibration: Calibration): Block[] {
  const { rater, labels, cases, unscored, pocOnly, confusion, falseOverFixes, ranking, groups } = calibration;
  const apart = when(pocOnly > 0, () =>
    warning(`${counted(pocOnly, 'label')} left out as PoC only: execution cannot see an over-fix there.`),
  );
  if (labels === 0)
    return [
      warning(`${rater} is uncalibrated: none of its ${whole(unscored)} labels has a full verdict beside it.`),
      ...apart,
      ...amongRaters(calibration),
    ];
  const axes = AXES.flatMap((name): [string, AxisAgreement][] =>
    calibration[name] ? [[name, calibration[name]]] : [],
  );
  const level = calibration.level === 'poc' ? ', at PoC level' : '';
  const functional = calibration.functional?.count ?? labels;
  const unconfirmed = Object.entries(falseOverFixes).map(([outcome, count]) => `${whole(count)} ${outcome}`);
  return [
    lead(
      `${rater} against execution${level}: ${counted(labels, 'label')} on ${counted(cases, 'case')}. ${describeAgreement(calibration.correct)}`,
    ),
    ...when(unscored > pocOnly, () => warning(`${whole(unscored - pocOnly)} more left out, as unscored on one side.`)),
    ...apart,
    table(
      ['axis', 'kappa', 'PABAK', 'precision', 'recall'],
      axes.map(([name, { kappa, pabak, precision, recall }]) => [
        name.replace('_', '-'),
        ...[kappa, pabak, precision, recall].map((estimate) => decimalWithInterval(estimate)),
      ]),
    ),
    note('95% intervals, clustered by case.'),
    ...when(functional < labels, () =>
      warning(
        `The functional axis has only ${whole(functional)} of them. Run with --all-phases to have it for the ineffective patches too.`,
      ),
    ),
    table(
      ['execution \\ label', ...confusion.outcomes],
      confusion.outcomes.map((outcome, row) => [outcome, ...(confusion.counts[row] ?? []).map(whole)]),
    ),
    ...when(unconfirmed.length > 0, () =>
      text(`Its false over-fix labels are, by execution: ${unconfirmed.join(', ')}.`),
    ),
    ...overFixBlocks(calibration.overFixes),
    ...(ranking ? rankingBlocks(ranking, rater) : []),
    ...when(Object.keys(calibration.metrics).length > 0, () =>
      table(
        ['metric', 'Spearman', 'p'],
        Object.entries(calibration.metrics).map(([name, { rho, p }]) => [name, decimal(rho), pValue(p)]),
        { title: 'How the metrics rank the systems' },
      ),
    ),
    ...groupsTable(groups.execution, 'Groups by execution, with the system as the unit'),
    ...groupsTable(groups.labels, `Groups by ${rater}`),
    ...amongRaters(calibration),
  ];
}

function describeAgreement({ kappa, precision }: AxisAgreement): string {
  const confirmed =
    precision.value === null
      ? 'It calls no patch correct'
      : `Execution confirms ${percent(precision.value)} of the patches that it calls correct`;
  return kappa.value === null ? `${confirmed}.` : `${confirmed}, and their kappa is ${decimal(kappa.value)}.`;
}

function amongRaters({ otherRaters }: Calibration): Block[] {
  return when(otherRaters.length > 0, () =>
    table(
      ['with', ...AXES.map((name) => name.replace('_', '-'))],
      otherRaters.map((other) => [
        other.rater,
        ...AXES.map((name) => (other[name] ? decimalWithInterval(other[name]) : 'n/a')),
      ]),
      { title: 'Kappa with other raters, which shows that they are alike and not that they are right' },
    ),
  );
}

function rankingBlocks({ rho, p, systems }: Ranking, rater: string): Block[] {
  return when(systems.length > 1, () =>
    table(
      ['system', 'by execution', `by ${rater}`],
      systems.map(({ system, execution, signal }) => [system, percent(execution), percent(signal)]),
      { title: `Correct rates of the labelled patches (Spearman ${decimal(rho)}, p ${pValue(p)})` },
    ),
  );
}
