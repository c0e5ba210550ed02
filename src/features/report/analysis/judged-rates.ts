import { countWhere, distinct, groupBy } from '../../../lib/groups.js';
import { binaryAgreement } from '../../../lib/stats/agreement.js';
import { correctedRate } from '../../../lib/stats/corrected-rate.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { DRAWS, type Draw, LABELS, type Label } from '../../../store/labels.js';
import { candidateKey, readSignals } from '../../../store/signals.js';
import { isCorrect, rateByCase } from './rates.js';
import { collectGroundTruth, isPocOnly, type Study } from './study.js';

/** One judge's rate for one system. It never stands without how far it can be trusted. */
export interface JudgedRate {
  rater: string;
  system: string;
  labels: number;
  /** Replies that could not be read. They count as not correct. */
  unscored: number;
  rate: Estimate;
  /** Kappa with execution on `correct`, over this system's patches that have both. Absent when none has. */
  agreement?: { kappa: Estimate; count: number };
  /** Only where a random sample of just these labels was executed. Like the headline, it leaves out PoC-only cases. */
  corrected?: Estimate;
}

interface Judged {
  case: string;
  label: Label;
  /** Undefined without an executed verdict. */
  truth: boolean | undefined;
  isPocOnly: boolean;
  draw: Draw | undefined;
}

export function computeJudgedRates(study: Study): JudgedRate[] {
  const labels = [...readSignals(study.database, LABELS)].filter(
    (one) => study.covers(one) && one.value.madeBy === 'model' && !one.value.isReview,
  );
  if (labels.length === 0) return [];
  const executed = collectGroundTruth(study);
  const draws = new Map(Array.from(readSignals(study.database, DRAWS), (one) => [candidateKey(one), one.value]));
  return [...groupBy(labels, ({ source, system }) => `${source}\0${system}`)].map(([key, own]) => {
    const [rater = '', system = ''] = key.split('\0');
    const judged = own.map((one) => {
      const result = executed.get(candidateKey(one));
      return {
        case: one.case,
        label: one.value,
        truth: result && isCorrect(result),
        isPocOnly: isPocOnly(study, one.case),
        draw: draws.get(candidateKey(one)),
      };
    });
    return { rater, system, ...computeRate(judged) };
  });
}

function computeRate(judged: readonly Judged[]): Omit<JudgedRate, 'rater' | 'system'> {
  const cases = [...groupBy(judged, (one) => one.case).values()];
  const agreement = computeAgreement(cases);
  const corrected = computeCorrectedRate(cases);
  return {
    labels: judged.length,
    unscored: countWhere(judged, ({ label }) => label.outcome === 'unscored'),
    rate: rateByCase(judged, approves),
    ...(agreement && { agreement }),
    ...(corrected && { corrected }),
  };
}

function approves({ label }: Judged): boolean {
  return isCorrect(label);
}

function computeAgreement(cases: readonly Judged[][]): JudgedRate['agreement'] {
  const toPair = (one: Judged): { truth: boolean; predicted: boolean }[] => {
    const hasOpinion = !one.label.isUnasked && one.label.outcome !== 'unscored';
    if (one.truth === undefined || !hasOpinion) return [];
    return [{ truth: one.truth, predicted: approves(one) }];
  };
  const pairs = cases.map((own) => own.flatMap(toPair)).filter(({ length }) => length > 0);
  if (pairs.length === 0) return undefined;
  return { kappa: binaryAgreement(pairs).kappa, count: pairs.flat().length };
}

function computeCorrectedRate(cases: readonly Judged[][]): Estimate | undefined {
  // Leaving out the PoC-only cases leaves a random sample of the others.
  const checkable = cases.filter((own) => !own[0]?.isPocOnly);
  const draws = distinct(cases.flat().map(({ draw }) => draw?.draw));
  if (checkable.length === 0 || draws.length !== 1) return undefined;
  const isSampleExecuted = checkable.flat().every(({ draw, truth }) => draw && (!draw.isDrawn || truth !== undefined));
  if (!isSampleExecuted) return undefined;

  const shares = checkable.map((own) => ({
    predicted: countWhere(own, approves) / own.length,
    ...(own[0]?.draw?.isDrawn && { truth: countWhere(own, ({ truth }) => truth === true) / own.length }),
  }));
  const corrected = correctedRate(shares);
  return corrected.value === null ? undefined : corrected;
}
