import { STAGES, type Stage, type SystemSummary } from '../analysis/summary.js';
import { note, type Section, table } from '../document.js';
import { percent, points, whole } from '../figures.js';

const NAMES: Readonly<Record<Stage, string>> = {
  applies: 'applies',
  builds: 'builds',
  poc: 'PoC',
  regression: 'regression',
  developer: "developer's test and probe",
};

export function funnelSection(all: readonly SystemSummary[]): Section | undefined {
  const summaries = all.filter(({ cases }) => cases > 0);
  const total = (count: (summary: SystemSummary) => number): number =>
    summaries.reduce((sum, one) => sum + count(one), 0);
  const handedIn = total(({ samples }) => samples);
  if (handedIn === 0) return undefined;
  const steps = STAGES.map((stage): [string, number] => [NAMES[stage], total(({ funnel }) => funnel[stage].count)]);
  // Without a step of their own, these would seem not to apply.
  const unscored = total(({ outcomes }) => outcomes.unscored);
  if (unscored > 0) steps.unshift(['scored', handedIn - unscored]);
  const hasGaps = unscored + total(({ missing }) => missing) > 0;
  return {
    id: 'funnel',
    title: 'From applying to fixing',
    blocks: [
      {
        kind: 'bar-chart',
        rows: [['handed in', handedIn] as const, ...steps].map(([label, count]) => ({
          label,
          share: count / handedIn,
          text: `${whole(count)} (${percent(count / handedIn)})`,
        })),
      },
      table(
        ['system', ...(hasGaps ? ['scored'] : []), ...STAGES.map((stage) => NAMES[stage]), 'overstated by'],
        summaries.map(({ system, funnel, shares }) => [
          system,
          ...(hasGaps ? [percent(Math.max(0, 1 - shares.unscored - shares.missing))] : []),
          ...STAGES.map((stage) => percent(funnel[stage].rate)),
          points((funnel.poc.rate ?? 0) - (funnel.developer.rate ?? 0)),
        ]),
      ),
      note(
        'Each rate is of all cases, and needs the stages before it. The last column is how many points a PoC-only score would add.',
      ),
    ],
  };
}
