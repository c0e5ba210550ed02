import { countWhere } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { ALPHA, type Comparison } from '../analysis/compare.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, lead } from '../document.js';
import { percent, percentRange, whole } from '../figures.js';

/** The report in a few sentences. */
export function theAnswer(summaries: readonly SystemSummary[], againstLeader: readonly Comparison[]): Block[] {
  const [best, next] = summaries.filter(({ cases }) => cases > 0);
  if (!best) return [lead('No case has a regression check, so there is no headline rate.')];
  if (summaries.every(({ outcomes, samples }) => outcomes.unscored === samples)) {
    return [lead('No patch could be scored, so there is no rate yet.')];
  }
  const { system, correct, cases } = best;
  const interval = `95% interval ${percentRange(correct)}`;
  const rate = `${percent(correct.rate)} of ${counted(cases, 'case')} (${interval})`;
  const isTied = next?.correct.rate === correct.rate;
  const opening = next ? `${system} ${isTied ? 'shares the lead' : 'leads'}, and fixes` : `${system} fixes`;
  const sentences = [
    correct.count === 0 && next ? `No system fixes any case (${interval} for ${system}).` : `${opening} ${rate}.`,
    ...(correct.count > 0 && againstLeader.length > 0 ? [margin(againstLeader)] : []),
    ...overstatement(summaries),
  ];
  return [lead(sentences.join(' '))];
}

function margin(comparisons: readonly Comparison[]): string {
  const beaten = countWhere(
    comparisons,
    ({ adjustedP, difference }) => (adjustedP ?? 1) < ALPHA && (difference.value ?? 0) > 0,
  );
  if (beaten === 0) return 'Its lead over every other system could be noise.';
  if (beaten === comparisons.length) return 'Its lead over every other system is more than noise.';
  return `Its lead is more than noise over ${beaten} of the ${comparisons.length} other systems.`;
}

function overstatement(summaries: readonly SystemSummary[]): string[] {
  const total = (stage: 'poc' | 'developer'): number =>
    summaries.reduce((sum, { funnel }) => sum + funnel[stage].count, 0);
  const stopping = total('poc');
  const correct = total('developer');
  if (stopping === 0) return [];
  const failing = stopping === correct ? 'none' : `${whole(stopping - correct)} (${percent(1 - correct / stopping)})`;
  return [`Patches that stop the PoC: ${whole(stopping)}. Of these, ${failing} failed a later check.`];
}
