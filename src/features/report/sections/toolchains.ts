import { byText, countWhere, distinct, groupBy } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import { counted, truncateList } from '../../../lib/text.js';
import type { Result } from '../../../runtime/executor/result.js';
import { HOST_TOOLCHAIN_FLAG } from '../../../runtime/executor/toolchain-choice.js';
import { casesAddress } from '../address.js';
import { type Block, table, warning, when } from '../document.js';
import { whole } from '../figures.js';

const MOST_NAMED = 3;

/** Different cases may well use different versions. The results of one case should not. */
export function toolchainWarnings(results: readonly Pick<Result, 'case' | 'flags' | 'toolchain'>[]): Block[] {
  const byCase = groupBy(results, (result) => result.case);
  const mixed = [...byCase].flatMap(([id, own]) => {
    const differing = listDifferingVersions(own.flatMap(({ toolchain }) => (toolchain ? [toolchain] : [])));
    return differing.length > 0 ? [`${id} (${differing.join('; ')})`] : [];
  });
  const named = truncateList(mixed, MOST_NAMED).join(', ');
  const onHost = countWhere(results, ({ flags }) => flags.includes(HOST_TOOLCHAIN_FLAG));
  return [
    ...when(mixed.length > 0, () =>
      warning(`This pools results from different toolchains, on ${counted(mixed.length, 'case')}: ${named}.`),
    ),
    ...when(onHost > 0, () =>
      warning(`${counted(onHost, 'result')} came from the host's tools, and not from those that the cases pin.`, {
        text: 'See which',
        link: casesAddress({ flag: HOST_TOOLCHAIN_FLAG }),
      }),
    ),
  ];
}

/** Each version of each tool, with the cases that ran on it. */
export function toolchainTable(results: readonly Pick<Result, 'case' | 'toolchain'>[]): Block[] {
  const casesByTool = new Map<string, Set<string>>();
  for (const { case: id, toolchain = {} } of results) {
    for (const tool of Object.entries(toolchain)) remember(casesByTool, tool.join('\0'), () => new Set()).add(id);
  }
  const rows = [...casesByTool]
    .sort(([a], [b]) => byText(a, b))
    .map(([tool, cases]) => [...tool.split('\0'), whole(cases.size)]);
  return when(rows.length > 0, () =>
    table(['tool', 'version', 'cases'], rows, { title: 'Toolchains', wordColumns: 2 }),
  );
}

function listDifferingVersions(toolchains: readonly Record<string, string>[]): string[] {
  const tools = distinct(toolchains.flatMap((toolchain) => Object.keys(toolchain)));
  return tools.flatMap((tool) => {
    const versions = distinct(toolchains.map((toolchain) => toolchain[tool] ?? 'none'));
    return versions.length > 1 ? [`${tool}: ${versions.join(' and ')}`] : [];
  });
}
