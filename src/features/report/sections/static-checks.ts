import { distinct } from '../../../lib/groups.js';
import { sum } from '../../../lib/stats/summaries.js';
import { CAUSES } from '../../../store/static-results.js';
import { type CompileRate, computeCompileRates, countScans } from '../analysis/static-checks.js';
import type { Study } from '../analysis/study.js';
import { lead, note, type Section, table } from '../document.js';
import { patches, percent, percentWithInterval, whole } from '../figures.js';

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
    title: 'Do the functions compile on their own?',
    blocks: [
      lead(describeCompiling(rates)),
      table(['system', 'harness', 'samples', 'compile (95% interval)', 'reference compiles', ...CAUSES], rows, {
        wordColumns: 2,
      }),
      note(
        `With ${distinct(rates.flatMap(({ toolchains }) => toolchains)).join('; ')}. Malformed and not-code are the model's fault; missing-context, toolchain and lost-return-type are not. Where the developer's own fix fails, the rate measures the harness.`,
      ),
    ],
  };
}

function describeCompiling(rates: readonly CompileRate[]): string {
  const best = rates.reduce((a, b) => ((b.rate.value ?? 0) > (a.rate.value ?? 0) ? b : a));
  const place = rates.length > 1 ? ', which is the most' : '';
  return `Of the functions of ${best.system}, ${percent(best.rate.value)} compile with the harness ${best.harness}${place}. So do ${percent(best.reference)} of the reference fixes. Compiling is no evidence of a fix.`;
}

export function scanSection(study: Study): Section | undefined {
  const scans = countScans(study);
  const total = (...wanted: (typeof STATUSES)[number][]): number =>
    sum(scans.flatMap(({ statuses }) => wanted.map((status) => statuses.get(status) ?? 0)));
  const rows = scans.map(({ system, statuses }) => [
    system,
    ...STATUSES.map((status) => whole(statuses.get(status) ?? 0)),
  ]);
  if (rows.length === 0) return undefined;
  return {
    id: 'semgrep',
    title: 'Does a scanner still find the flaw?',
    blocks: [
      lead(
        `The finding of Semgrep is gone after ${whole(total('removed'))} of ${patches(total(...STATUSES))}, and remains after ${whole(total('remains'))}. It can say nothing about ${whole(total('silent', 'unparsed'))} of them.`,
      ),
      table(['system', ...STATUSES], rows),
      note(
        'Silent: no rule matches the vulnerable function. Unparsed is not clean. Deleting the code removes a finding too.',
      ),
    ],
  };
}
