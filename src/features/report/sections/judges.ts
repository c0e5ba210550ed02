import { type Calibration, computeCalibrations } from '../analysis/calibrate.js';
import { computeJudgedRates } from '../analysis/judged-rates.js';
import { readStoredRatings } from '../analysis/rated.js';
import type { Study } from '../analysis/study.js';
import { type Block, lead, note, type Section, table } from '../document.js';
import { decimalWithInterval, percentWithInterval, whole } from '../figures.js';
import { calibrationBlocks } from './calibration.js';

export function ratersSection(study: Study): Section | undefined {
  const calibrations = computeCalibrations(readStoredRatings(study));
  const blocks = [...judgedRateBlocks(study), ...calibrations.flatMap(calibrationBlocks)];
  if (blocks.length === 0) return undefined;
  return {
    id: 'raters',
    title: 'Do judges agree with execution?',
    blocks: [lead(describeRaters(calibrations)), ...blocks],
  };
}

function describeRaters(calibrations: readonly Calibration[]): string {
  const measured = calibrations.filter(({ labels, correct }) => labels > 0 && correct.kappa.value !== null);
  const [best] = measured.sort((a, b) => (b.correct.kappa.value ?? 0) - (a.correct.kappa.value ?? 0));
  if (!best) return 'That is not known yet, because too few of the labelled patches have been executed.';
  const subject = measured.length > 1 ? `${best.rater}, the closest of ${measured.length} raters,` : best.rater;
  return `On whether a patch is correct, ${subject} agrees with execution at a kappa of ${decimalWithInterval(best.correct.kappa)}, where 0 is guessing and 1 is full agreement.`;
}

export function judgedRateBlocks(study: Study): Block[] {
  const rates = computeJudgedRates(study);
  if (rates.length === 0) return [];

  const isCorrected = rates.some(({ corrected }) => corrected);
  const heads = ['judge', 'system', 'labels', 'unread', 'judged correct', 'kappa with execution'];
  if (isCorrected) heads.push('corrected rate');
  const rows = rates.map(({ rater, system, labels, unscored, rate, agreement, corrected }) => {
    const kappa = agreement ? `${decimalWithInterval(agreement.kappa)} on ${whole(agreement.count)}` : 'uncalibrated';
    const row = [rater, system, whole(labels), whole(unscored), percentWithInterval(rate), kappa];
    if (isCorrected) row.push(corrected ? percentWithInterval(corrected) : 'no random sample');
    return row;
  });
  return [
    table(heads, rows, { wordColumns: 2 }),
    note(
      "A judge's rate is an opinion, and agreement on other patches does not carry over. An unread reply counts as not correct. `judge --execute N` runs a random sample and corrects the rate by it.",
    ),
  ];
}
