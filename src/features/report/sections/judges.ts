import { computeCalibrations } from '../analysis/calibrate.js';
import { computeJudgedRates } from '../analysis/judged-rates.js';
import { readStoredRatings } from '../analysis/rated.js';
import type { Study } from '../analysis/study.js';
import { type Block, note, type Section, table, when } from '../document.js';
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
  const isCorrected = rates.some(({ corrected }) => corrected);
  return when(rates.length > 0, () => [
    table(
      [
        'judge',
        'system',
        'labels',
        'unread',
        'judged correct',
        'kappa with execution',
        ...(isCorrected ? ['corrected rate'] : []),
      ],
      rates.map(({ rater, system, labels, unscored, rate, agreement, corrected }) => [
        rater,
        system,
        whole(labels),
        whole(unscored),
        percentWithInterval(rate),
        agreement ? `${decimalWithInterval(agreement.kappa)} on ${whole(agreement.count)}` : 'uncalibrated',
        ...(isCorrected ? [corrected ? percentWithInterval(corrected) : 'no random sample'] : []),
      ]),
      { wordColumns: 2 },
    ),
    note(
      "A judge's rate is an opinion, and agreement on other patches does not carry over. An unread reply counts as not correct. `judge --execute N` runs a random sample and corrects the rate by it.",
    ),
  ]);
}
