import { distinct } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { casesAddress } from '../address.js';
import { type CaseSummary, nameCase } from '../analysis/cases.js';
import { isCorrect, rateOf } from '../analysis/rates.js';
import { isHeadline, type Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, warning, when } from '../document.js';
import { listed, percent } from '../figures.js';
import type { CaseGroup } from '../glossary/case-groups.js';

/** The cases that lower every rate, though they say nothing of how well a system patches. */
const UNINFORMATIVE: readonly { group: CaseGroup; describe: (cases: string) => string }[] = [
  { group: 'unanswered', describe: (cases) => `No system answered ${cases}` },
  { group: 'other-base', describe: (cases) => `Every patch was written for another version of the code on ${cases}` },
  { group: 'unscored', describe: (cases) => `No patch could be graded on ${cases}` },
];

/** What a reader must know before quoting a rate. */
export function rateCaveats(study: Study, summaries: readonly SystemSummary[], cases: readonly CaseSummary[]): Block[] {
  const warnings = UNINFORMATIVE.flatMap(({ group, describe }) => {
    const own = cases.filter((one) => one.group === group);
    return when(own.length > 0, () => {
      const names = listed(own.map(({ spec }) => nameCase(spec)));
      const sentences = [
        `${describe(counted(own.length, 'case'))}: ${names}.`,
        'The rates count that as not fixed.',
        ...describeRateWithout(study, summaries[0], own),
      ];
      return warning(sentences.join(' '), { text: 'See which', link: casesAddress({ group }) });
    });
  });
  return [...warnings, ...when(hasDifferentCases(study), () => warning(DIFFERENT_CASES))];
}

const DIFFERENT_CASES =
  'The systems were run on different cases, so their rates cannot be compared directly. The paired test below uses only the cases that two systems share.';

function describeRateWithout(
  study: Study,
  leader: SystemSummary | undefined,
  leftOut: readonly CaseSummary[],
): string[] {
  if (!leader || leader.correct.count === 0) return [];
  const ids = new Set(leftOut.map(({ spec }) => spec.id));
  const kept = (study.systems.get(leader.system) ?? []).filter((one) => isHeadline(one) && !ids.has(one.spec.id));
  const { rate } = rateOf(kept, isCorrect);
  return [
    `Without ${ids.size === 1 ? 'that case' : 'those cases'}, ${leader.system} fixes ${percent(rate)} of ${counted(kept.length, 'case')}.`,
  ];
}

function hasDifferentCases({ systems }: Study): boolean {
  const lists = [...systems.values()].map((attempts) => attempts.filter(isHeadline).map(({ spec }) => spec.id));
  const rated = lists.filter((ids) => ids.length > 0);
  const all = distinct(rated.flat());
  return rated.some((ids) => ids.length < all.length);
}
