import { byText, countWhere, groupBy } from '../../../lib/groups.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { mean, quantile, sum } from '../../../lib/stats/summaries.js';
import { costNow, dateOfPrices, type OwnPrices, total } from '../../../runtime/models/prices.js';
import { LABELS } from '../../../store/labels.js';
import { ORIGINS, type Origin, type Spent } from '../../../store/origins.js';
import { candidateKey, readSignals, type Signal, type SignalKind } from '../../../store/signals.js';
import { SCORES } from '../../../store/static-signals.js';
import { isCorrect, rateByCase } from './rates.js';
import { collectGroundTruth, isPocOnly, type Study } from './study.js';

/** What some calls took. An unknown part makes a total null. */
export interface Spending {
  count: number;
  inputTokens: number | null;
  /** Of the input. */
  cacheReadTokens: number;
  outputTokens: number | null;
  dollars: number | null;
  /** The date of the oldest price list that was used. */
  pricesAsOf?: string;
}

export interface SystemCost extends Spending {
  system: string;
  /** Shares of the attempts. */
  cutOff: number;
  refused: number;
  medianSeconds: number;
  /** The attempts that have a verdict, and how many of them are correct. */
  executed: Spending;
  fixes: number;
  /** Attempts that are left out of those two. */
  pocOnly: number;
}

/** One round of one feedback loop. The means are null where nothing was scored or run. */
export interface FeedbackRound {
  series: string;
  on: string;
  number: number;
  passes: Estimate;
  codebleu: number | null;
  diffF1: number | null;
  deleted: number;
  correct: number | null;
  /** Attempts that are left out of `correct`. */
  pocOnly: number;
}

type Paid<Value> = Signal<Value & { spent: Spent }>;

export function readSystemCosts(study: Study): SystemCost[] {
  const systems = [...groupBy(paidFor(study, ORIGINS), ({ system }) => system)].sort(([a], [b]) => byText(a, b));
  if (systems.length === 0) return [];
  const truth = collectGroundTruth(study);
  return systems.map(([system, own]) => {
    const ending = (finish: Origin['finish']): number => mean(own.map(({ value }) => Number(value.finish === finish)));
    const executed = own.filter((one) => truth.has(candidateKey(one)));
    const results = own.flatMap((one) => truth.get(candidateKey(one)) ?? []);
    return {
      system,
      ...spendingOf(own, study.prices),
      cutOff: ending('cut-off'),
      refused: ending('refused'),
      medianSeconds: quantile(Float64Array.from(own, ({ value }) => value.spent.seconds).sort(), 0.5),
      executed: spendingOf(executed, study.prices),
      fixes: countWhere(results, isCorrect),
      pocOnly: countWhere(own, (one) => isPocOnly(study, one.case)),
    };
  });
}

export function readJudgeCosts(study: Study): (Spending & { rater: string })[] {
  const raters = groupBy(paidFor(study, LABELS), ({ source }) => source);
  return [...raters].map(([rater, own]) => ({ rater, ...spendingOf(own, study.prices) }));
}

export function readFeedbackRounds(study: Study): FeedbackRound[] {
  const attempts = paidFor(study, ORIGINS).flatMap((one) => (one.value.round ? [{ ...one, ...one.value.round }] : []));
  if (attempts.length === 0) return [];
  const scores = new Map(
    Array.from(readSignals(study.database, SCORES), (one) => [candidateKey(one), one.value.metrics]),
  );
  const truth = collectGroundTruth(study);
  const meanIfAny = (values: readonly number[]): number | null => (values.length > 0 ? mean(values) : null);
  const inOrder = attempts.sort((a, b) => byText(a.series, b.series) || a.number - b.number);
  return [...groupBy(inOrder, ({ system }) => system).values()].map((own) => {
    const { series, number, on } = own[0] as (typeof own)[number];
    const keys = own.map(candidateKey);
    return {
      series,
      on,
      number,
      passes: rateByCase(own, ({ passes }) => passes),
      codebleu: meanIfAny(keys.flatMap((key) => scores.get(key)?.codebleu ?? [])),
      diffF1: meanIfAny(keys.flatMap((key) => scores.get(key)?.diff_f1 ?? [])),
      deleted: mean(own.map(({ deleted }) => deleted)),
      correct: meanIfAny(keys.flatMap((key) => truth.get(key) ?? []).map((result) => Number(isCorrect(result)))),
      pocOnly: countWhere(own, (one) => isPocOnly(study, one.case)),
    };
  });
}

function paidFor<Value extends { spent?: Spent }>(study: Study, kind: SignalKind<Value>): Paid<Value>[] {
  return [...readSignals(study.database, kind)].filter(
    (one): one is Paid<Value> => study.covers(one) && Boolean(one.value.spent),
  );
}

function spendingOf(signals: readonly Paid<object>[], prices: OwnPrices): Spending {
  const all = signals.map(({ value }) => value.spent);
  return {
    count: all.length,
    inputTokens: total(all.map(({ inputTokens }) => inputTokens)),
    cacheReadTokens: sum(all.map(({ cacheReadTokens = 0 }) => cacheReadTokens)),
    outputTokens: total(all.map(({ outputTokens }) => outputTokens)),
    dollars: total(all.map((one) => costNow(one, prices))),
    pricesAsOf: dateOfPrices(all.map((one) => prices.get(one.model) ?? one.price)),
  };
}
