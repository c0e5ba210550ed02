import { countBy } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { casesAddress } from '../address.js';
import { type Comparison, isMoreThanNoise } from '../analysis/compare.js';
import type { GroupComparison } from '../analysis/groups.js';
import { type Block, lead, linkedCount, note, type Section, table, text, warning, when } from '../document.js';
import { decimal, percent, percentWithInterval, points, pointsRange, pValue, whole } from '../figures.js';
import { countBeaten, describeMargin } from './answer.js';

const METHODS: Readonly<Record<NonNullable<Comparison['method']>, string>> = {
  'exact-mcnemar': 'exact McNemar test',
  'exact-permutation': 'exact paired permutation test',
  'monte-carlo-permutation': 'paired permutation test, by simulation',
  'tail-bound': 'paired permutation test, upper bound',
};

export function differencesSection(
  comparisons: readonly Comparison[],
  groups: readonly GroupComparison[],
): Section | undefined {
  const [first] = comparisons;
  if (!first) return undefined;
  const rows = comparisons.map((comparison) => {
    const { a, b, cases, difference, p, adjustedP, detectable, disagreements } = comparison;
    return [
      b,
      whole(cases),
      linkedCount(disagreements.length, casesAddress({ system: a, against: b })),
      points(difference.value),
      pointsRange(difference),
      pValue(p),
      pValue(adjustedP),
      isMoreThanNoise(comparison) ? 'yes' : 'no',
      detectable === null ? 'none' : decimal(100 * detectable, 0),
    ];
  });
  return {
    id: 'differences',
    title: 'Is the lead real?',
    blocks: [
      lead(describeLead(first, comparisons)),
      table(
        [
          'against',
          'cases',
          'they differ on',
          'points',
          '95% interval',
          'p',
          'corrected p',
          'more than noise',
          'detectable',
        ],
        rows,
        {
          title: `${first.a}, paired on the common cases`,
        },
      ),
      note(
        `p is corrected by Holm's method for ${counted(first.comparisons, 'pair')} of systems. "Detectable" is the smallest true difference, in points, that these cases would show four times in five.`,
      ),
      ...groupsTable(groups, 'Groups, with the system as the unit'),
    ],
  };
}

function describeLead({ a, b, cases, difference, detectable }: Comparison, comparisons: readonly Comparison[]): string {
  if (cases === 0) return `That cannot be tested: ${a} and the runner-up, ${b}, have no scored case in common.`;
  const gap = `${a} is ${describeGap(difference.value ?? 0)} the runner-up, ${b}, on ${counted(cases, 'common case')}.`;
  const power =
    detectable === null
      ? 'These cases are too few to show any difference.'
      : `These cases would reliably show a difference of ${decimal(100 * detectable, 0)} points or more.`;
  const hasLead = comparisons.some((one) => (one.difference.value ?? 0) > 0);
  return [answerLead(comparisons), gap, ...(hasLead ? [describeMargin(comparisons)] : []), power].join(' ');
}

function answerLead(comparisons: readonly Comparison[]): string {
  const beaten = countBeaten(comparisons);
  if (beaten === comparisons.length) return 'Yes.';
  return beaten === 0 ? 'These cases do not show that it is.' : 'Only in part.';
}

function describeGap(difference: number): string {
  if (difference === 0) return 'level with';
  return `${decimal(100 * Math.abs(difference), 1)} points ${difference > 0 ? 'ahead of' : 'behind'}`;
}

export function groupsTable(groups: readonly GroupComparison[], title: string): Block[] {
  const side = ({ group, systems, mean }: GroupComparison['a']): string => `${group} (${systems}): ${percent(mean)}`;
  return when(groups.length > 0, () =>
    table(
      ['group', 'against', 'points', '95% interval', 'Welch t', 'p', 'Mann-Whitney U', 'p'],
      groups.map(({ a, b, welch, mannWhitney }) => [
        side(a),
        side(b),
        points(a.mean - b.mean),
        welch ? pointsRange(welch.difference) : 'n/a',
        decimal(welch?.t),
        pValue(welch?.p),
        mannWhitney ? `${mannWhitney.u} of ${mannWhitney.pairs}` : 'n/a',
        pValue(mannWhitney?.p),
      ]),
      { title, wordColumns: 2 },
    ),
  );
}

/** What `patchassay compare` prints. */
export function comparisonBlocks(comparison: Comparison): Block[] {
  const { a, b, cases, rates, unscoredCases, disagreements, detectable, adjustedP, comparisons } = comparison;
  const leftOut = when(unscoredCases > 0, () =>
    warning(`${counted(unscoredCases, 'case')} left out, as unscored on one side.`),
  );
  if (cases === 0) return [lead(`${a} and ${b} have no scored case with a regression check in common.`), ...leftOut];
  const listed = (outcomes: readonly string[]): string =>
    [...countBy(outcomes, (outcome) => outcome)]
      .map(([name, count]) => (count > 1 ? `${count} ${name}` : name))
      .join(', ');
  return [
    lead(conclusion(comparison)),
    ...when(comparisons > 1, () => {
      const holds = isMoreThanNoise(comparison) ? 'more than noise' : 'could be noise';
      return text(
        `If you chose this pair after seeing all ${comparisons}, use the corrected p, ${pValue(adjustedP)}: ${holds}.`,
      );
    }),
    text(
      detectable === null
        ? 'These cases are too few for any difference to be significant.'
        : `The smallest true difference that they would show four times in five is ${decimal(100 * detectable, 0)} points.`,
    ),
    ...leftOut,
    table(
      ['system', 'correct', 'rate (95% interval)'],
      [
        [a, whole(rates.a.count), percentWithInterval(rates.a)],
        [b, whole(rates.b.count), percentWithInterval(rates.b)],
      ],
    ),
    disagreements.length === 0
      ? text('They agree on every case.')
      : table(
          ['case', a, b],
          disagreements.map((one) => [one.case, listed(one.a), listed(one.b)]),
          { title: `They disagree on ${counted(disagreements.length, 'case')}`, wordColumns: 3 },
        ),
  ];
}

function conclusion({ a, b, cases, difference, p, method, significant }: Comparison): string {
  const gap = describeGap(difference.value ?? 0);
  const relation = pValue(p)
    .replace(/^</, '< ')
    .replace(/^(?=\d)/, '= ');
  const test = `p ${relation}, ${METHODS[method ?? 'exact-mcnemar']}`;
  const verdict = significant ? 'That is more than noise' : 'That could be noise';
  return `${a} is ${gap} ${b} on ${counted(cases, 'common case')} (95% interval ${pointsRange(difference)}). ${verdict} (${test}).`;
}
