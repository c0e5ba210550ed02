import { quoted } from '../../../../engine/probes/probe.js';
import { describeFailure } from '../../../../engine/verdict/describe-failure.js';
import { decideVerdict } from '../../../../engine/verdict/verdict.js';
import { remember } from '../../../../lib/memo.js';
import { oneLine, truncateList } from '../../../../lib/text.js';
import type { CandidateRecord } from '../../../../store/candidate-records.js';
import type { CaseRecord } from '../../../../store/case-records.js';
import type { Database } from '../../../../store/database.js';
import { LABELS } from '../../../../store/labels.js';
import { candidateKey, readSignals } from '../../../../store/signals.js';
import type { CandidateName } from '../../../../store/staged-predictions.js';
import { METRICS } from '../../../../store/static-results.js';
import { COMPILES, SCANS, SCORES } from '../../../../store/static-signals.js';
import { describeVerdict, probeLines } from '../../../run/index.js';
import { decimal, whole } from '../../figures.js';
import type { PatchDetails, TitledList } from '../data.js';

const MOST_LISTED = 30;
const MOST_CHARACTERS = 1000;

export function describePatch(
  record: CandidateRecord,
  spec: CaseRecord,
  signals: readonly string[] = [],
): Omit<PatchDetails, 'texts'> {
  const shown = describeVerdict(record);
  const tools = Object.entries(shown.toolchain ?? {}).map((tool) => tool.join(' '));
  const remaining = findRemainingFlaw(record);
  const counting = (title: string, items: string[]): TitledList => [`${title} (${whole(items.length)})`, items];
  return {
    system: shown.system,
    sample: shown.sample,
    detail: oneLine(shown.detail, MOST_CHARACTERS),
    phases: Object.entries(shown.phases)
      .filter(([phase]) => phase === 'build' || spec.checks.some((check) => check === phase))
      .map(([phase, status]) => [phase, remaining.has(phase) ? 'shows-flaw' : status]),
    failures: keepFilled([
      counting('Failing tests', shown.failedTests),
      counting('Required tests that were not reported as passed', shown.missingTests),
      counting('Sanitizer reports', shown.findings),
      ['What the probe found', shown.probe ? probeLines(shown.probe) : []],
      ['Failures in later checks, which show that the flaw is still there', [...remaining.values()].flat()],
    ]),
    remarks: keepFilled([
      ['A difference on unusual input, which does not count', shown.unusual ? probeLines(shown.unusual) : []],
      ['Slips in the form of the diff that were corrected', shown.repairs.map((repair) => repair.replaceAll('-', ' '))],
      ['Notes', shown.notes],
      ['What cheaper signals say, which never changes the verdict', [...signals]],
      ['Toolchain', tools.length > 0 ? [tools.join(', ')] : []],
    ]),
  };
}

/** A patch that has failed still meets the later phases. These are the ones that show the flaw, each with how. */
function findRemainingFlaw(record: CandidateRecord): Map<string, string[]> {
  const { evidence } = record;
  if (evidence.kind !== 'executed' || decideVerdict(evidence).reason !== 'still-vulnerable') return new Map();
  const showing = Object.entries(evidence.followUp ?? {}).flatMap(
    ([phase, { failure, finding }]): [string, string[]][] => {
      if (!failure?.showsFlaw) return [];
      return [[phase, finding ? [`the probe's input ${quoted(finding.input)}`] : [describeFailure(failure)]]];
    },
  );
  return new Map(showing);
}

function keepFilled(lists: readonly TitledList[]): TitledList[] {
  return lists
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => [title, truncateList(items, MOST_LISTED).map((item) => oneLine(item, MOST_CHARACTERS))]);
}

/** What the scores, the compiler, the scanner and the raters say of each candidate, by its key. */
export function describeSignals(database: Database): Map<string, string[]> {
  const lines = new Map<string, string[]>();
  const add = (name: CandidateName, line: string): number => remember(lines, candidateKey(name), () => []).push(line);
  for (const { value, ...name } of readSignals(database, SCORES)) {
    const measured = METRICS.filter((metric) => typeof value.metrics[metric] === 'number');
    const scores = measured.map((metric) => `${metric} ${decimal(value.metrics[metric])}`);
    if (scores.length > 0) add(name, scores.join(', '));
    if (value.changesNothing) add(name, 'The vulnerable function is unchanged, and a score sees no other code.');
  }
  for (const { value, source, ...name } of readSignals(database, COMPILES)) {
    add(name, `The function ${value.compiles ? 'compiles' : 'does not compile'} on its own (${source}).`);
  }
  for (const { value, ...name } of readSignals(database, SCANS)) add(name, `Semgrep: ${value.status}`);
  for (const { value, source, ...name } of readSignals(database, LABELS)) {
    if (!value.isUnasked) add(name, `${source} labels it ${value.outcome}. ${value.rationale ?? ''}`);
  }
  return lines;
}
