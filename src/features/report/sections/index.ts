import type { CaseSummary } from '../analysis/cases.js';
import { compareSystems } from '../analysis/compare.js';
import { divideCases, selectDrops } from '../analysis/divisions.js';
import { compareGroups, type Groups } from '../analysis/groups.js';
import { overFixesAmong } from '../analysis/over-fixes.js';
import { summariseScores } from '../analysis/score-summary.js';
import { headlineResults, resultsOf, type Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { findUnseenFixes } from '../analysis/unseen-fixes.js';
import { measureValidity } from '../analysis/validity.js';
import { recommendPatches } from '../analysis/worth-reading.js';
import { lead, type Section } from '../document.js';
import { agentsSection } from './agents.js';
import { theAnswer } from './answer.js';
import { rateCaveats } from './caveats.js';
import { differencesSection } from './differences.js';
import { difficultySection } from './difficulty.js';
import { flagsSection } from './flags.js';
import { funnelSection } from './funnel.js';
import { costSection, feedbackSection } from './generation.js';
import { glossarySection, outcomeKey } from './glossary.js';
import { hygieneSection, robustnessSection } from './hygiene.js';
import { ratersSection } from './judges.js';
import { outcomesSection } from './outcomes.js';
import { reproductionSection } from './reproduction.js';
import { scoresSection } from './scores.js';
import { slicesSection } from './slices.js';
import { compileSection, scanSection } from './static-checks.js';
import { strengthSection } from './strength.js';
import { toolchainWarnings } from './toolchains.js';
import { validitySection } from './validity.js';

/** The report, in order. A section with nothing to say is left out. */
export function buildSections(
  study: Study,
  summaries: readonly SystemSummary[],
  cases: readonly CaseSummary[],
  { groups = {}, cutoffs = [] }: { groups?: Groups; cutoffs?: readonly string[] } = {},
): Section[] {
  const isExecuted = summaries.length > 0;
  const scores = summariseScores(study);
  const sections = [
    ...(isExecuted ? executedSections(study, summaries, cases, groups) : []),
    agentsSection(study),
    strengthSection(study, cases),
    validitySection(measureValidity(study), scores),
    scoresSection(scores, scores.length > 0 ? findUnseenFixes(study) : []),
    hygieneSection(divideCases(study, cutoffs)),
    robustnessSection(selectDrops(study)),
    compileSection(study),
    scanSection(study),
    ratersSection(study),
    feedbackSection(study),
    costSection(study),
    isExecuted ? reproductionSection(study, summaries) : undefined,
  ].filter((section) => section !== undefined);
  if (sections.length > 0) return [...sections, glossarySection(sections)];
  const advice = 'There are no results to report. `patchassay run SUITE PREDICTIONS` makes some.';
  return [{ id: 'outcomes', title: 'No results', blocks: [lead(advice)] }];
}

function executedSections(
  study: Study,
  summaries: readonly SystemSummary[],
  cases: readonly CaseSummary[],
  groups: Groups,
): (Section | undefined)[] {
  const rated = summaries.filter((summary) => summary.cases > 0);
  const [leader = '', ...others] = rated.map(({ system }) => system);
  const comparisons = compareSystems(
    study,
    others.map((other) => [leader, other]),
  );
  const rates = new Map(rated.map(({ system, correct }) => [system, correct.rate ?? 0]));
  const results = resultsOf(study);
  const headline = headlineResults(study);
  const overFixes = overFixesAmong(headline, (id) => study.cases.get(id)?.cwe ?? []);
  const outcomes = outcomesSection(summaries, [outcomeKey()]);
  const opening = [
    theAnswer(summaries, comparisons),
    ...rateCaveats(study, summaries, cases),
    ...toolchainWarnings(results),
  ];
  return [
    { ...outcomes, blocks: [...opening, ...outcomes.blocks] },
    differencesSection(comparisons, compareGroups(groups, rates, [...study.systems.keys()])),
    funnelSection(summaries, headline, overFixes),
    difficultySection(cases),
    flagsSection(results, recommendPatches(cases)),
    slicesSection(study, summaries),
  ];
}
