import { countWhere, groupBy } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { casesAddress } from '../address.js';
import type { CaseSummary } from '../analysis/cases.js';
import { type Block, lead, linkedCount, type Section, table, when } from '../document.js';
import { whole } from '../figures.js';
import { CASE_GROUPS, type CaseGroup } from '../glossary/case-groups.js';
import { explainVerdict } from '../glossary/verdicts.js';
import { caseCell } from './links.js';

const FIRST_ROWS = 10;

export function difficultySection(cases: readonly CaseSummary[]): Section {
  const byGroup = groupBy(cases, ({ group }) => group);
  const unfixed = byGroup.get('unfixed') ?? [];
  const groups = (Object.keys(CASE_GROUPS) as CaseGroup[]).flatMap((group) => {
    const count = byGroup.get(group)?.length;
    return count ? [[CASE_GROUPS[group], linkedCount(count, casesAddress({ group }))]] : [];
  });
  return {
    id: 'difficulty',
    title: 'Which cases did nobody fix?',
    blocks: [
      lead(describeDifficulty(cases), { text: 'See every case', link: casesAddress({ sort: 'hardest' }) }),
      ...when(unfixed.length > 0, () => unfixedTable(unfixed)),
      table(['group', 'cases'], groups, { title: 'All cases' }),
    ],
  };
}

function describeDifficulty(cases: readonly CaseSummary[]): string {
  const unfixed = countWhere(cases, ({ group }) => group === 'unfixed');
  const fixed = cases.filter(({ group }) => group === 'fixed-by-some' || group === 'fixed-by-all');
  const tried = unfixed + fixed.length;
  if (tried === 0)
    return 'No case has both regression tests and a patch that could be tried, so none can be called hard.';
  const among = `Of ${counted(tried, 'case')}${tried < cases.length ? ' that put the systems to the test' : ''}`;
  const sentences = [
    unfixed === 0
      ? 'None: every case that put the systems to the test has a correct patch.'
      : `${among}, ${whole(unfixed)} went without a correct patch from any system.`,
  ];
  const byOne = countWhere(fixed, ({ asked, fixedBy }) => asked > 1 && fixedBy === 1);
  if (byOne > 0) sentences.push(`In ${counted(byOne, 'case')}, just one system succeeded.`);
  return sentences.join(' ');
}

function unfixedTable(cases: readonly CaseSummary[]): Block {
  return table(
    ['case', 'project', 'CWE', 'the commonest patch', 'such patches'],
    cases.map(({ spec, results }) => {
      const failures = groupBy(results, explainVerdict);
      const [why = '', own = []] = [...failures].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
      const share = `${whole(own.length)} of ${whole(results.length)}`;
      return [caseCell(spec.id), spec.project ?? '', spec.cwe.join(', '), why, share];
    }),
    { title: 'Fixed by no system', wordColumns: 4, firstRows: FIRST_ROWS },
  );
}
