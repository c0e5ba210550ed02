import {
  isNeutralised,
  OUTCOMES,
  type Outcome,
  POC_LEVEL_CLASSES,
  pocLevelOf,
} from '../../../engine/verdict/verdict.js';
import { byText, countWhere, recordOf } from '../../../lib/groups.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { passAtK } from '../../../lib/stats/pass-at-k.js';
import { totalsOf } from '../../../lib/stats/tally.js';
import type { Result } from '../../../runtime/executor/result.js';
import { type Criterion, isCorrect, type Rate, rateOf, tallyOf } from './rates.js';
import { type Attempts, isHeadline, type Study, type StudyOptions, withStudy } from './study.js';

export const STAGES = ['applies', 'builds', 'poc', 'regression', 'developer'] as const;
export type Stage = (typeof STAGES)[number];

/** All figures but `pocOnly` are of the cases that have a regression check. */
export interface SystemSummary {
  system: string;
  /** The denominator: every case that the system was to answer. */
  cases: number;
  /** Predictions handed in. */
  samples: number;
  /** Cases without a prediction. They count as not fixed. */
  missing: number;
  correct: Rate;
  /** The rate if every unscored sample were correct. */
  bestPossible: number | null;
  /** Cases with at least one correct sample. */
  solvedCases: number;
  /** By k, for the usual values that every answered case has enough samples for. */
  passAtK: Record<string, Estimate>;
  /** Correct with no repair of the patch's packaging. */
  strict: Rate;
  neutralised: Rate;
  outcomes: Record<Outcome, number>;
  /** The outcomes weighted as `correct.rate` is. They add up to 1. */
  shares: Record<Outcome | 'missing', number>;
  /** The errors that were written against another version of the source. */
  baseMismatch: number;
  /** What is left after each stage. A stage that a case lacks stops nothing. */
  funnel: Record<Stage, Rate>;
  /** The scored samples in the classes of a study that has no developer's test. */
  pocLevel: Record<(typeof POC_LEVEL_CLASSES)[number], number>;
  pocOnly: { cases: number; samples: number; passed: number; unscored: number };
}

const USUAL_K = [1, 2, 3, 5, 10, 20, 50, 100];

export const passesPoc: Criterion = ({ outcome }) => ['over-fix', 'divergent', 'correct'].includes(outcome);
const builds: Criterion = (result) => result.outcome === 'ineffective' || passesPoc(result);
const isUnscored: Criterion = ({ outcome }) => outcome === 'unscored';

const SURVIVES: Readonly<Record<Stage, Criterion>> = {
  applies: (result) => builds(result) || (result.outcome === 'error' && /^(build-|bad-dependency)/.test(result.reason)),
  builds,
  poc: passesPoc,
  regression: ({ outcome }) => outcome === 'divergent' || outcome === 'correct',
  developer: isCorrect,
};

export function listPassedStages(result: Result): Stage[] {
  return STAGES.filter((stage) => SURVIVES[stage](result));
}

/** Each system's rates with their intervals, best first. */
export function summarise(options: StudyOptions = {}): Promise<SystemSummary[]> {
  return withStudy(options, summariseSystems);
}

export function summariseSystems({ systems }: Study): SystemSummary[] {
  return [...systems]
    .map(([system, attempts]) => summariseSystem(system, attempts))
    .sort((a, b) => (b.correct.rate ?? -1) - (a.correct.rate ?? -1) || byText(a.system, b.system));
}

function summariseSystem(system: string, all: readonly Attempts[]): SystemSummary {
  const attempts = all.filter(isHeadline);
  const results = attempts.flatMap((one) => one.results);
  const apart = all.filter((one) => !isHeadline(one));
  const apartResults = apart.flatMap((one) => one.results);
  const missing = countWhere(attempts, (one) => one.results.length === 0);
  return {
    system,
    cases: attempts.length,
    samples: results.length,
    missing,
    correct: rateOf(attempts, isCorrect),
    bestPossible: rateOf(attempts, (result) => isCorrect(result) || isUnscored(result)).rate,
    solvedCases: totalsOf(attempts.map((one) => tallyOf(one, isCorrect))).solvedClusters,
    passAtK: passAtUsualK(attempts),
    strict: rateOf(attempts, (result) => isCorrect(result) && result.repairs.length === 0),
    neutralised: rateOf(attempts, isNeutralised),
    outcomes: recordOf(OUTCOMES, (outcome) => countWhere(results, (result) => result.outcome === outcome)),
    shares: {
      ...recordOf(OUTCOMES, (outcome) => rateOf(attempts, (result) => result.outcome === outcome).rate ?? 0),
      missing: missing / Math.max(1, attempts.length),
    },
    baseMismatch: countWhere(results, ({ reason }) => reason === 'base-mismatch'),
    funnel: recordOf(STAGES, (stage) => rateOf(attempts, SURVIVES[stage])),
    pocLevel: recordOf(POC_LEVEL_CLASSES, (name) => countWhere(results, (result) => pocLevelOf(result) === name)),
    pocOnly: {
      cases: apart.length,
      samples: apartResults.length,
      passed: countWhere(apartResults, isCorrect),
      unscored: countWhere(apartResults, isUnscored),
    },
  };
}

function passAtUsualK(attempts: readonly Attempts[]): Record<string, Estimate> {
  const answered = attempts.filter(({ results }) => results.length > 0);
  if (answered.length === 0) return {};
  const fewest = answered.reduce((least, { results }) => Math.min(least, results.length), Number.POSITIVE_INFINITY);
  // A missing case fails at every k.
  const tallies = attempts.map((one) =>
    one.results.length > 0 ? tallyOf(one, isCorrect) : { successes: 0, samples: fewest },
  );
  return Object.fromEntries(USUAL_K.filter((k) => k <= fewest).map((k) => [k, passAtK(tallies, k)]));
}
