import type { Outcome } from '../../../engine/verdict/verdict.js';
import { InputError } from '../../../lib/errors.js';
import { countWhere } from '../../../lib/groups.js';
import { findName } from '../../../lib/names.js';
import { detectableDifference } from '../../../lib/stats/detectable-difference.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { holm } from '../../../lib/stats/holm.js';
import { pairedDifference } from '../../../lib/stats/paired-difference.js';
import type { PairedTally } from '../../../lib/stats/pairs.js';
import type { PairedTest } from '../../../lib/stats/sign-flip.js';
import type { Tally } from '../../../lib/stats/tally.js';
import { isCorrect, type Rate, rateOf, tallyOf } from './rates.js';
import { type Attempts, isHeadline, type Study, type StudyOptions, withStudy } from './study.js';

export interface Comparison {
  a: string;
  b: string;
  /** The cases that both were to answer and that both have a score on. A missing prediction is a failure. */
  cases: number;
  /** Common cases that are left out because all of one side's samples are unscored. */
  unscoredCases: number;
  /** On the common cases. */
  rates: { a: Rate; b: Rate };
  /** `a` minus `b`. */
  difference: Estimate;
  /** Two-sided. Null without a common case. */
  p: number | null;
  method: PairedTest['method'] | null;
  /** `p` is below 0.05. */
  significant: boolean;
  /** By Holm's method, for having looked at all `comparisons` pairs of the store's systems. */
  adjustedP: number | null;
  comparisons: number;
  /** The smallest true difference that these cases would show four times in five. Null if they are too few for any. */
  detectable: number | null;
  disagreements: { case: string; better: string; a: (Outcome | 'missing')[]; b: (Outcome | 'missing')[] }[];
}

const ALPHA = 0.05;
/** With more pairs than this, those not asked for count as p = 1, which can only make the correction stricter. */
const MOST_PAIRS_TESTED = 200;

type Sides = readonly [a: string, b: string];
interface CommonCase extends PairedTally {
  attempts: [Attempts, Attempts];
}

/**
 * Whether system `a` is really better than `b`, by a paired test on their common cases.
 *
 * @example
 * const { difference, p } = await compare('new-agent', 'old-agent');
 */
export function compare(a: string, b: string, options: Omit<StudyOptions, 'systems'> = {}): Promise<Comparison> {
  return withStudy(options, (study) => {
    const known = [...study.systems.keys()];
    const sides: Sides = [findName('executed system', a, known), findName('executed system', b, known)];
    if (sides[0] === sides[1]) throw new InputError(`name two different systems, not ${sides[0]} twice`);
    return compareSystems(study, [sides])[0] as Comparison;
  });
}

/** After the correction for all pairs. */
export function isMoreThanNoise({ adjustedP }: Comparison): boolean {
  return (adjustedP ?? 1) < ALPHA;
}

export function compareSystems(study: Study, asked: readonly Sides[]): Comparison[] {
  const names = [...study.systems.keys()];
  const total = (names.length * (names.length - 1)) / 2;
  const isAsked = (sides: Sides): boolean => asked.some(([a, b]) => sides.includes(a) && sides.includes(b));
  const others = (total > MOST_PAIRS_TESTED ? [] : names)
    .flatMap((a, index) => names.slice(index + 1).map((b): Sides => [a, b]))
    .filter((sides) => !isAsked(sides));

  const scored = new Map([...study.systems].map(([system, attempts]) => [system, scoredCases(attempts)]));
  const commonOf = ([a, b]: Sides): CommonCase[] =>
    [...(scored.get(a) ?? [])].flatMap(([id, first]) => {
      const second = scored.get(b)?.get(id);
      return second ? [{ a: first.tally, b: second.tally, attempts: [first.attempts, second.attempts] }] : [];
    });
  const compared = asked.map((sides) => comparePair(sides, commonOf(sides)));
  const family = [...compared, ...others.map((sides) => pairedDifference(commonOf(sides)).test)].map(
    (test) => test?.p ?? 1,
  );
  const adjusted = holm([...family, ...Array<number>(Math.max(0, total - family.length)).fill(1)]);
  return compared.map(({ disagreements, ...comparison }, index) => ({
    ...comparison,
    adjustedP: comparison.p === null ? null : (adjusted[index] as number),
    comparisons: total,
    disagreements,
  }));
}

/** An unscored sample says nothing of its system, so it counts for neither side. */
function scoredCases(all: readonly Attempts[]): Map<string, { attempts: Attempts; tally: Tally }> {
  return new Map(
    all.filter(isHeadline).map(({ spec, results }) => {
      const attempts = { spec, results: results.filter(({ outcome }) => outcome !== 'unscored') };
      const isUnscored = results.length > 0 && attempts.results.length === 0;
      return [spec.id, { attempts, tally: isUnscored ? { successes: 0, samples: 0 } : tallyOf(attempts, isCorrect) }];
    }),
  );
}

function comparePair([a, b]: Sides, common: readonly CommonCase[]): Omit<Comparison, 'adjustedP' | 'comparisons'> {
  const isScored = (pair: PairedTally): boolean => pair.a.samples > 0 && pair.b.samples > 0;
  const pairs = common.filter(isScored);
  const { difference, test } = pairedDifference(pairs);
  const rateOfSide = (side: 0 | 1): Rate =>
    rateOf(
      pairs.map(({ attempts }) => attempts[side]),
      isCorrect,
    );
  const outcomes = ({ results }: Attempts): (Outcome | 'missing')[] =>
    results.length === 0 ? ['missing'] : results.map(({ outcome }) => outcome);
  return {
    a,
    b,
    cases: pairs.length,
    unscoredCases: countWhere(common, (pair) => !isScored(pair)),
    rates: { a: rateOfSide(0), b: rateOfSide(1) },
    difference,
    p: test?.p ?? null,
    method: test?.method ?? null,
    significant: test !== null && test.p < ALPHA,
    detectable: detectableDifference(pairs).difference,
    disagreements: pairs.flatMap(({ attempts: [first, second], ...tallies }) => {
      const lead = tallies.a.successes * tallies.b.samples - tallies.b.successes * tallies.a.samples;
      if (lead === 0) return [];
      return [{ case: first.spec.id, better: lead > 0 ? a : b, a: outcomes(first), b: outcomes(second) }];
    }),
  };
}
