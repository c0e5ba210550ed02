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
  const sentences = [describeLeader(best, next)];
  if (best.correct.count > 0 && againstLeader.length > 0) sentences.push(margin(againstLeader));
  sentences.push(...overstatement(summaries));
  return [lead(sentences.join(' '))];
}

function describeLeader({ system, correct, cases }: SystemSummary, next: SystemSummary | undefined): string {
  const interval = `95% interval ${percentRange(correct)}`;
  const rate = `${percent(correct.rate)} of ${counted(cases, 'case')} (${interval})`;
  if (!next) return `${system} fixes ${rate}.`;
  if (correct.count === 0) return `No system fixes any case (${interval} for ${system}).`;
  const position = next.correct.rate === correct.rate ? 'shares the lead' : 'leads';
  return `${system} ${position}, and fixes ${rate}.`;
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
