import { computeCalibrations } from '../analysis/calibrate.js';
import { computeJudgedRates } from '../analysis/judged-rates.js';
import { readStoredRatings } from '../analysis/rated.js';
import type { Study } from '../analysis/study.js';
import { type Block, note, type Section, table } from '../document.js';
import { decimalWithInterval, percentWithInterval, whole } from '../figures.js';
import { calibrationBlocks } from './calibration.js';

export function ratersSection(study: Study): Section | undefined {
  const blocks = [
    ...judgedRateBlocks(study),
    ...computeCalibrations(readStoredRatings(study)).flatMap(calibrationBlocks),
  ];
  return blocks.length > 0 ? { id: 'raters', title: 'Judges and reviewers', blocks } : undefined;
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
