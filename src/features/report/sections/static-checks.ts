import { distinct } from '../../../lib/groups.js';
import { CAUSES } from '../../../store/static-results.js';
import { computeCompileRates, countScans } from '../analysis/static-checks.js';
import type { Study } from '../analysis/study.js';
import { note, type Section, table } from '../document.js';
import { percent, percentWithInterval, whole } from '../figures.js';

const STATUSES = ['removed', 'remains', 'introduced', 'silent', 'unparsed'] as const;

export function compileSection(study: Study): Section | undefined {
  const rates = computeCompileRates(study);
  if (rates.length === 0) return undefined;
  const rows = rates.map(({ system, harness, samples, rate, reference, causes }) => [
    system,
    harness,
    whole(samples),
    percentWithInterval(rate),
    percent(reference),
    ...CAUSES.map((cause) => whole(causes[cause])),
  ]);
  return {
    id: 'compile',
    title: 'Compiling the functions on their own',
    blocks: [
      table(['system', 'harness', 'samples', 'compile (95% interval)', "developer's fix", ...CAUSES], rows, {
        wordColumns: 2,
      }),
      note(
        `With ${distinct(rates.flatMap(({ toolchains }) => toolchains)).join('; ')}. Malformed and not-code are the model's fault; missing-context, toolchain and lost-return-type are not. Where the developer's own fix fails, the rate measures the harness.`,
      ),
    ],
  };
}

export function scanSection(study: Study): Section | undefined {
  const rows = countScans(study).map(({ system, statuses }) => [
    system,
    ...STATUSES.map((status) => whole(statuses.get(status) ?? 0)),
  ]);
  if (rows.length === 0) return undefined;
  return {
    id: 'semgrep',
    title: "Semgrep's findings, before and after",
    blocks: [
      table(['system', ...STATUSES], rows),
      note(
        'Silent: no rule matches the vulnerable function. Unparsed is not clean. Deleting the code removes a finding too.',
      ),
    ],
  };
}
