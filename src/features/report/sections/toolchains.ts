import { countWhere, distinct, groupBy } from '../../../lib/groups.js';
import { counted, truncateList } from '../../../lib/text.js';
import type { Result } from '../../../runtime/executor/result.js';
import { HOST_TOOLCHAIN_FLAG } from '../../../runtime/executor/toolchain-choice.js';
import { type Block, warning, when } from '../document.js';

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
      warning(`${counted(onHost, 'result')} came from the host's tools, and not from those that the cases pin.`),
    ),
  ];
}

function listDifferingVersions(toolchains: readonly Record<string, string>[]): string[] {
  const tools = distinct(toolchains.flatMap((toolchain) => Object.keys(toolchain)));
  return tools.flatMap((tool) => {
    const versions = distinct(toolchains.map((toolchain) => toolchain[tool] ?? 'none'));
    return versions.length > 1 ? [`${tool}: ${versions.join(' and ')}`] : [];
  });
}
