import { countWhere } from '../../../lib/groups.js';
import { sum } from '../../../lib/stats/summaries.js';
import { counted } from '../../../lib/text.js';
import { type Comparison, isMoreThanNoise } from '../analysis/compare.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, lead } from '../document.js';
import { listed, patches, percent, percentRange, whole } from '../figures.js';

/** The report in a few sentences. */
export function theAnswer(summaries: readonly SystemSummary[], againstLeader: readonly Comparison[]): Block {
  const [best, ...others] = summaries.filter(({ cases }) => cases > 0);
  if (!best) return lead('No case has a regression check, so there is no headline rate.');
  const hasPatches = summaries.some(({ samples }) => samples > 0);
  if (hasPatches && summaries.every(({ outcomes, samples }) => outcomes.unscored === samples)) {
    return lead('No patch could be scored, so there is no rate yet.');
  }
  const sentences = [describeLeader(best, others)];
  if (best.correct.count > 0 && againstLeader.length > 0) sentences.push(describeMargin(againstLeader));
  sentences.push(...describeOverstatement(summaries));
  return lead(sentences.join(' '));
}

function describeLeader({ system, correct, cases }: SystemSummary, others: readonly SystemSummary[]): string {
  const interval = `95% interval ${percentRange(correct)}`;
  const rate = `${percent(correct.rate)} of ${counted(cases, 'case')} (${interval})`;
  if (others.length === 0) return `${system} fixes ${rate}.`;
  if (correct.count === 0) return `No system fixes any case (${interval} for ${system}).`;
  const level = others.filter((other) => other.correct.rate === correct.rate).map((other) => other.system);
  const position = level.length > 0 ? `shares the lead with ${listed(level, 2)}` : 'leads';
  return `${system} ${position}, and fixes ${rate}.`;
}

export function countBeaten(comparisons: readonly Comparison[]): number {
  return countWhere(comparisons, (one) => isMoreThanNoise(one) && (one.difference.value ?? 0) > 0);
}

export function describeMargin(comparisons: readonly Comparison[]): string {
  const beaten = countBeaten(comparisons);
  const rivals = comparisons.length === 1 ? comparisons[0]?.b : 'every other system';
  if (beaten === 0) return `Its lead over ${rivals} could be noise.`;
  if (beaten === comparisons.length) return `Its lead over ${rivals} is more than noise.`;
  return `Its lead is more than noise over ${beaten} of the ${comparisons.length} other systems.`;
}

function describeOverstatement(summaries: readonly SystemSummary[]): string[] {
  const stopping = sum(summaries.map(({ funnel }) => funnel.poc.count));
  const correct = sum(summaries.map(({ funnel }) => funnel.developer.count));
  if (stopping === 0) return [];
  const failing = stopping === correct ? 'none' : `${whole(stopping - correct)} (${percent(1 - correct / stopping)})`;
  return [
    `Of the ${patches(stopping)} that stopped the PoC, which is the test that triggers the flaw, ${failing} failed a later check.`,
  ];
}
