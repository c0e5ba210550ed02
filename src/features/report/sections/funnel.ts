import { isNeutralised, OUTCOMES } from '../../../engine/verdict/verdict.js';
import { countWhere, groupBy } from '../../../lib/groups.js';
import { sum } from '../../../lib/stats/summaries.js';
import type { Result } from '../../../runtime/executor/result.js';
import type { OverFixes } from '../analysis/over-fixes.js';
import { passesPoc, STAGES, type Stage, type SystemSummary } from '../analysis/summary.js';
import { type Block, lead, linkedCount, note, type Section, table, text, when } from '../document.js';
import { patches, percent, points, whole } from '../figures.js';
import { explainVerdict } from '../glossary/verdicts.js';
import { type RatedLink, ratedLinks } from './links.js';
import { overFixBlocks } from './over-fixes.js';

const STAGE_WORDS: Readonly<Record<Stage, { column: string; passed: string; lost: string }>> = {
  applies: { column: 'applies', passed: 'apply', lost: 'for being empty or not applying' },
  builds: { column: 'builds', passed: 'build', lost: 'at the build' },
  poc: { column: 'PoC', passed: 'stop the PoC', lost: 'for not stopping the PoC' },
  regression: {
    column: 'regression',
    passed: 'pass the regression tests',
    lost: 'for breaking something that the regression tests check',
  },
  developer: {
    column: "developer's test and probe",
    passed: 'are correct',
    lost: "at the developer's test or the probe",
  },
};

/** `results` are those that the rates rest on. */
export function funnelSection(
  all: readonly SystemSummary[],
  results: readonly Result[],
  overFixes: OverFixes,
): Section | undefined {
  if (results.length === 0) return undefined;
  const summaries = all.filter(({ cases }) => cases > 0);
  const linkTo = ratedLinks(all);
  const scored = countWhere(results, ({ outcome }) => outcome !== 'unscored');
  const counts = STAGES.map((stage) => sum(summaries.map(({ funnel }) => funnel[stage].count)));
  const bar = (label: string, count: number, passes?: string) => ({
    label,
    share: count / results.length,
    text: `${whole(count)} (${percent(count / results.length)})`,
    link: linkTo({ passes }),
  });
  const bars = [
    bar('handed in', results.length, 'handed-in'),
    // Without a step of their own, the unscored would seem not to apply.
    ...(scored < results.length ? [bar('could be graded', scored, 'scored')] : []),
    ...STAGES.map((stage, index) => bar(STAGE_WORDS[stage].passed, counts[index] ?? 0, stage)),
  ];
  return {
    id: 'funnel',
    title: 'Where do the patches fail?',
    blocks: [
      lead(describeLosses(scored, counts)),
      { kind: 'bar-chart', rows: bars },
      ...describeNeutralised(results, linkTo),
      ...overFixBlocks(overFixes),
      reasonsTable(results, linkTo),
      stagesTable(summaries, linkTo),
      note(
        'Each rate is of all cases, and needs the stages before it. The last column is how many points a score that ran only the PoC would add.',
      ),
    ],
  };
}

function describeLosses(scored: number, counts: readonly number[]): string {
  if (scored === 0) return 'No patch could be graded, so none has failed yet.';
  const correct = counts.at(-1) ?? 0;
  if (correct === scored) return `Nowhere: every graded patch is correct, out of ${whole(scored)}.`;
  const losses = counts.map((count, index) => (counts[index - 1] ?? scored) - count);
  const most = Math.max(...losses);
  const places = STAGES.filter((_stage, index) => losses[index] === most).map((stage) => STAGE_WORDS[stage].lost);
  const total = `Of ${patches(scored)} that could be graded, ${whole(correct)} came out correct.`;
  if (places.length > 1) return `${total} The largest losses are ${patches(most)} each: ${places.join('; ')}.`;
  return `${total} The largest loss is ${patches(most)} ${places[0]}.`;
}

/** Stopping the PoC and removing the flaw are two counts, which a reader would otherwise take for one. */
function describeNeutralised(results: readonly Result[], linkTo: RatedLink): Block[] {
  const stopping = countWhere(results, passesPoc);
  const neutralised = countWhere(results, isNeutralised);
  return when(stopping > neutralised, () =>
    text(
      `Stopping the PoC is not the same as removing the flaw. Of the ${patches(stopping)} that stopped it, ${whole(stopping - neutralised)} still showed the flaw with another input. That leaves ${whole(neutralised)} that neutralised it.`,
      { text: 'See those', link: linkTo({ passes: 'neutralised' }) },
    ),
  );
}

function reasonsTable(results: readonly Result[], linkTo: RatedLink): Block {
  const groups = [...groupBy(results, ({ outcome, reason }) => `${outcome} ${reason}`).values()];
  const counts = groups.map((own) => ({ ...(own[0] as Result), count: own.length }));
  counts.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || b.count - a.count);
  const rows = counts.map(({ outcome, reason, count }) => {
    const why = explainVerdict({ outcome, reason });
    return [
      outcome,
      outcome === 'unscored' ? `${why} (${reason})` : why,
      linkedCount(count, linkTo({ outcome, reason })),
    ];
  });
  return table(['outcome', 'the patch', 'patches'], rows, { title: 'What became of the patches', wordColumns: 2 });
}

function stagesTable(summaries: readonly SystemSummary[], linkTo: RatedLink): Block {
  const hasGaps = summaries.some(({ outcomes, missing }) => outcomes.unscored + missing > 0);
  return table(
    ['system', ...(hasGaps ? ['scored'] : []), ...STAGES.map((stage) => STAGE_WORDS[stage].column), 'overstated by'],
    summaries.map(({ system, funnel, shares }) => [
      system,
      ...(hasGaps ? [percent(Math.max(0, 1 - shares.unscored - shares.missing))] : []),
      ...STAGES.map((stage) => ({
        text: percent(funnel[stage].rate),
        link: funnel[stage].count > 0 ? linkTo({ system, passes: stage }) : undefined,
      })),
      points((funnel.poc.rate ?? 0) - (funnel.developer.rate ?? 0)),
    ]),
    { title: 'How far each system gets' },
  );
}
