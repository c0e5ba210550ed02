import { countWhere, distinct } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import { counted } from '../../../lib/text.js';
import { DISCLOSURES, type Disclosure, ORIGINS } from '../../../store/origins.js';
import { readSignals } from '../../../store/signals.js';
import { resultsOf, type Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, table } from '../document.js';
import { whole } from '../figures.js';

const ITEMS: Readonly<Record<Disclosure, string>> = {
  prompt: 'Prompt',
  instructions: 'Build and test instructions in the prompt',
  poc: 'Form in which the PoC was shown',
  tools: 'Tools',
  network: 'Network and web search',
  quarantine: 'Fix kept out of reach (history, mounts)',
  limits: 'Limits on time and spending',
  otherModels: 'Calls to other models',
};

/** The reporting checklist of "On the Reliability of LLM-Based Vulnerability Patching Benchmarks". */
export function checklistTable(study: Study, summaries: readonly SystemSummary[]): Block {
  const disclosed = new Map<string, Map<string, Set<string>>>();
  for (const { value, ...name } of readSignals(study.database, ORIGINS)) {
    for (const item of study.covers(name) ? DISCLOSURES : []) {
      const answer = value.disclosures[item];
      if (answer)
        remember(
          remember(disclosed, item, () => new Map()),
          answer,
          () => new Set(),
        ).add(name.system);
    }
  }
  const describe = (item: Disclosure): string => {
    const answers = [...(disclosed.get(item) ?? [])];
    const silent = summaries.filter(({ system }) => !answers.some(([, systems]) => systems.has(system)));
    if (answers.length === 0) return 'not known';
    return [
      ...answers.map(([answer, systems]) => `${[...systems].join(', ')}: ${answer}`),
      ...(silent.length > 0 ? [`${counted(silent.length, 'other system')}: not known`] : []),
    ].join('. ');
  };

  const results = resultsOf(study);
  const cases = distinct([...study.systems.values()].flatMap((attempts) => attempts.map(({ spec }) => spec)));
  const having = (check: 'regression' | 'developer'): string =>
    `${whole(countWhere(cases, ({ checks }) => checks.includes(check)))} of ${counted(cases.length, 'case')}`;
  const outcomes = (wanted: string): string => whole(countWhere(results, ({ outcome }) => outcome === wanted));
  const collisions = countWhere(results, ({ flags }) => flags.includes('collides-with-check'));
  return table(
    ['item', 'here'],
    [
      ...DISCLOSURES.map((item) => [ITEMS[item], describe(item)]),
      [
        "PoC and developer's test rates",
        `both under "Where do the patches fail?"; ${having('regression')} have regression tests, ${having('developer')} a developer's test`,
      ],
      [
        'Pipeline errors apart from patch errors',
        `${outcomes('unscored')} unscored (not the patch's), ${outcomes('error')} error (the patch's)`,
      ],
      [
        "Tests that collide with the benchmark's",
        `${whole(collisions)}; the benchmark's file was used and the patch judged`,
      ],
    ],
    { title: 'Reporting checklist', wordColumns: 2 },
  );
}
