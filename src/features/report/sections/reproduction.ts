import { countBy, distinct } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import type { CaseRecord } from '../../../store/case-records.js';
import type { RunRecord } from '../../../store/runs.js';
import type { Study } from '../analysis/study.js';
import type { SystemSummary } from '../analysis/summary.js';
import { type Block, type Section, table } from '../document.js';
import { percentWithInterval, whole } from '../figures.js';
import { checklistTable } from './checklist.js';

const MIB = 1024 * 1024;

const SETTINGS: Readonly<Record<string, (run: RunRecord) => string>> = {
  patchassay: ({ version, graderVersion }) => `${version}, grader ${graderVersion}`,
  'run on': ({ started }) => started.slice(0, 10),
  sandbox: ({ sandbox }) =>
    sandbox ? `${sandbox.version}, with ${sandbox.overlay ? 'overlays' : 'copies'}` : "the workers' own",
  builds: ({ clean }) => (clean ? 'from nothing (--clean)' : 'with the caches of the vulnerable code'),
  'repairs of packaging': ({ strict }) => (strict ? 'off (--strict)' : 'on'),
  phases: ({ allPhases }) => (allPhases ? 'all (--all-phases)' : 'up to the one that decides'),
  'limits of a step': ({ limits: { memoryBytes, diskBytes, outputBytes, processes } }) =>
    `${memoryBytes / MIB} MiB memory, ${diskBytes / MIB} MiB disk, ${outputBytes / MIB} MiB output, ${processes} processes`,
  environment: ({ environment }) =>
    Object.entries(environment)
      .map(([name, value]) => `${name}=${value}`)
      .join(' '),
};

export function reproductionSection(study: Study, summaries: readonly SystemSummary[]): Section {
  const asked = distinct([...study.systems.values()].flatMap((attempts) => attempts.map(({ spec }) => spec)));
  const tools = countBy(
    asked.flatMap(({ conditions }) => Object.entries(conditions?.toolchain ?? {})),
    (tool) => tool.join('\n'),
  );
  return {
    id: 'reproduction',
    title: 'To reproduce this',
    isDetail: true,
    blocks: [
      table(
        ['setting', 'value'],
        [
          ...Object.entries(SETTINGS).map(([name, describe]) => [
            name,
            distinct(study.runs.map(describe)).join('; ') || 'not known',
          ]),
          ...[...tools].map(([tool, cases]) => `${tool} (${counted(cases, 'case')})`.split('\n')),
        ],
        { wordColumns: 2 },
      ),
      table(
        ['system', 'correct, repaired', 'correct, strict', 'missing', 'unscored', 'base mismatch'],
        summaries.map(({ system, correct, strict, missing, outcomes, baseMismatch }) => [
          system,
          percentWithInterval(correct),
          percentWithInterval(strict),
          ...[missing, outcomes.unscored, baseMismatch].map(whole),
        ]),
        { title: 'What the rates rest on' },
      ),
      checklistTable(study, summaries),
      casesTable(asked),
    ],
  };
}

function casesTable(cases: readonly CaseRecord[]): Block {
  const describeChecks = ({ conditions }: CaseRecord): string =>
    Object.entries(conditions?.checks ?? {})
      .map(([name, { requiredTests, repeats, timeoutSeconds, writtenBy }]) => {
        const author = writtenBy ? `, by ${writtenBy}` : '';
        return `${name}: ${counted(requiredTests, 'test')} × ${repeats}, limit ${timeoutSeconds} s${author}`;
      })
      .join('; ');
  return table(
    ['case', 'hash', 'build', 'checks'],
    cases.map((spec) => [
      spec.id,
      spec.digest?.slice(0, 16) ?? 'not run',
      ...(spec.conditions ? [spec.conditions.build ?? 'none', describeChecks(spec)] : ['not known', 'not known']),
    ]),
    { title: 'The cases, with their hashes, flags and repeats', wordColumns: 4, isDetail: true },
  );
}
