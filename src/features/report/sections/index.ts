import type { CaseRecord } from '../../../store/case-records.js';
import { compareSystems } from '../analysis/compare.js';
import { divideCases, selectDrops } from '../analysis/divisions.js';
import { compareGroups, type Groups } from '../analysis/groups.js';
import { overFixesAmong } from '../analysis/over-fixes.js';
import { summariseScores } from '../analysis/score-summary.js';
import { isHeadline, resultsOf, type Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { measureValidity } from '../analysis/validity.js';
import { lead, type Section } from '../document.js';
import { agentsSection } from './agents.js';
import { theAnswer } from './answer.js';
import { auditSection } from './audit.js';
import { differencesSection } from './differences.js';
import { flagsSection } from './flags.js';
import { funnelSection } from './funnel.js';
import { costSection, feedbackSection } from './generation.js';
import { hygieneSection, robustnessSection } from './hygiene.js';
import { ratersSection } from './judges.js';
import { outcomesSection } from './outcomes.js';
import { reproductionSection } from './reproduction.js';
import { scoresSection } from './scores.js';
import { slicesSection } from './slices.js';
import { compileSection, scanSection } from './static-checks.js';
import { toolchainWarnings } from './toolchains.js';
import { validitySection } from './validity.js';

/** The report, in order. A section with nothing to say is left out. */
export function buildSections(
  study: Study,
  summaries: readonly SystemSummary[],
  { groups = {}, cutoffs = [] }: { groups?: Groups; cutoffs?: readonly string[] } = {},
): Section[] {
  const isExecuted = summaries.length > 0;
  const sections = [
    ...(isExecuted ? executedSections(study, summaries, groups) : []),
    agentsSection(study),
    flagsSection(study),
    auditSection(study),
    scoresSection(summariseScores(study)),
    hygieneSection(divideCases(study, cutoffs)),
    robustnessSection(selectDrops(study)),
    compileSection(study),
    scanSection(study),
    validitySection(measureValidity(study)),
    ratersSection(study),
    feedbackSection(study),
    costSection(study),
    isExecuted ? reproductionSection(study, summaries) : undefined,
  ].filter((section) => section !== undefined);
  if (sections.length > 0) return sections;
  const advice = 'There are no results to report. `patchassay run SUITE PREDICTIONS` makes some.';
  return [{ id: 'outcomes', title: 'No results', blocks: [lead(advice)] }];
}

function executedSections(study: Study, summaries: readonly SystemSummary[], groups: Groups): (Section | undefined)[] {
  const rated = summaries.filter(({ cases }) => cases > 0);
  const [leader = '', ...others] = rated.map(({ system }) => system);
  const comparisons = compareSystems(
    study,
    others.map((other) => [leader, other]),
  );
  const rates = new Map(rated.map(({ system, correct }) => [system, correct.rate ?? 0]));
  const specOf = (id: string): CaseRecord => study.cases.get(id) as CaseRecord;
  const headline = resultsOf(study).filter((result) => isHeadline({ spec: specOf(result.case) }));
  const outcomes = outcomesSection(summaries);
  return [
    {
      ...outcomes,
      blocks: [...theAnswer(summaries, comparisons), ...toolchainWarnings(resultsOf(study)), ...outcomes.blocks],
    },
    funnelSection(summaries),
    differencesSection(comparisons, compareGroups(groups, rates, [...study.systems.keys()])),
    slicesSection(
      study,
      [...rates.keys()],
      overFixesAmong(headline, (id) => specOf(id).cwe),
    ),
  ];
}
