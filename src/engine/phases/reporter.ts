import { PACKS } from '../../languages/index.js';
import { ATTACHED, PROJECT } from '../../platform/sandbox/environment.js';
import type { Step } from '../../platform/sandbox/step.js';
import type { Check, Patch, PreparedCase } from '../prepare/prepared-case.js';

const CHANNEL = '/tmp/.patchassay-records';

/** A check's command, with the reporter that its language has for its format. */
export function withReporter(
  check: Check,
  { spec, reference }: PreparedCase,
  patch: Patch,
): Pick<Step, 'command' | 'collect' | 'attached'> {
  const reporter = PACKS[spec.language].reporters?.find(({ formats }) => formats.includes(check.report));
  if (!reporter) return { command: check.run, collect: check.results };
  const changedPaths = [...patch.changes, ...reference.changes].map(({ path }) => path);
  const { files, variables } = reporter.attach({ folder: ATTACHED, channel: CHANNEL, project: PROJECT, changedPaths });
  const settings = Object.entries(variables).map(([name, value]) => `${name}="${value}"`);
  return {
    command: `export ${settings.join(' ')}; ${check.run}`,
    collect: `${check.results ?? ''} ${CHANNEL}`.trim(),
    attached: files,
  };
}
