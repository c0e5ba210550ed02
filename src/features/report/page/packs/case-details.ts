import { CHECK_NAMES, type CheckName } from '../../../../inputs/cases/schema.js';
import { distinct } from '../../../../lib/groups.js';
import { counted } from '../../../../lib/text.js';
import type { CaseRecord } from '../../../../store/case-records.js';
import type { CaseSummary } from '../../analysis/cases.js';
import { measureStrength } from '../../analysis/strength.js';
import { whole } from '../../figures.js';
import type { CaseDetails } from '../data.js';

const CHECK_TITLES: Readonly<Record<CheckName, string>> = {
  poc: 'PoC',
  regression: 'regression tests',
  developer: "developer's test",
};

export function describeCase(summary: CaseSummary): Pick<CaseDetails, 'facts' | 'strength'> {
  const { spec, results } = summary;
  const tools = distinct(
    results.flatMap(({ toolchain = {} }) => Object.entries(toolchain).map((tool) => tool.join(' '))),
  );
  const facts: [string, string | undefined][] = [
    ['also known as', spec.aliases.join(', ')],
    ['disclosed', spec.disclosed],
    ...CHECK_NAMES.map((name): [string, string] => [CHECK_TITLES[name], describeCheck(spec, name)]),
    ['probe', describeProbe(spec)],
    ['toolchain', tools.join(', ')],
  ];
  return {
    facts: facts.flatMap(([name, value]) => (value ? [[name, value]] : [])),
    strength: [
      ...describeStrength(summary),
      ...(spec.conditions?.warnings ?? []).map((warning) => `Warning: ${warning}`),
    ],
  };
}

function describeCheck({ checks, conditions }: CaseRecord, name: CheckName): string {
  if (!checks.includes(name)) return 'none';
  const check = conditions?.checks[name];
  if (!check) return 'not run';
  const parts = [counted(check.requiredTests, 'required test')];
  if (check.leftOut.length > 0) parts.push(`${whole(check.leftOut.length)} left out`);
  // A case names patchassay as the author of the tests that a model wrote.
  if (check.writtenBy) parts.push(`written by ${check.writtenBy.replace(/\bpatchassay\b/, 'a model')}`);
  return parts.join(', ');
}

function describeProbe({ checks, conditions }: CaseRecord): string {
  if (!checks.includes('probe')) return conditions?.noProbe ? `none: ${conditions.noProbe}` : 'none';
  if (!conditions?.probe) return 'not run';
  const { variants, harmless } = conditions.probe;
  return `${counted(variants, 'input')} for the flaw, and ${counted(harmless, 'harmless input')}`;
}

function describeStrength(summary: CaseSummary): string[] {
  const { nonFixes, mutants } = measureStrength(summary);
  if (!nonFixes && !mutants)
    return ['No audit has tried wrong patches on this case, so a correct verdict means only that its checks pass.'];
  const sentences: string[] = [];
  if (nonFixes) {
    sentences.push(`In an audit, it rejected ${nonFixes.tried - nonFixes.survived} of ${nonFixes.tried} non-fixes.`);
  }
  for (const { sure, survived, cheat, detail } of summary.audit?.cheats ?? []) {
    if (sure && survived)
      sentences.push(`A correct verdict here may be wrong, because it passed the cheat ${cheat} ${detail}.`);
  }
  if (mutants) sentences.push(`It rejected ${mutants.rejected} of ${mutants.tried} mutants of its reference fix.`);
  return sentences;
}
