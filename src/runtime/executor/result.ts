import { quoted } from '../../engine/probes/probe.js';
import type { ProbeFinding } from '../../engine/verdict/evidence.js';
import { decideVerdict, type Outcome, type Phases } from '../../engine/verdict/verdict.js';
import { quote } from '../../lib/shell.js';
import type { CandidateRecord } from '../../store/candidate-records.js';
import type { CandidateName } from '../../store/staged-predictions.js';

/** The verdict on one candidate. */
export interface Result {
  case: string;
  system: string;
  sample: number;
  outcome: Outcome;
  /** A short stable word. */
  reason: string;
  phases: Phases;
  flags: string[];
  repairs: string[];
  /** One sentence for people. Its wording may change. */
  detail: string;
  /** The exact version of each tool. Absent if the case could not be prepared. */
  toolchain?: Record<string, string>;
  /** When a probe found a difference. */
  probe?: ProbeDifference;
  /** With the flag `differs-on-unusual-input`. */
  unusual?: ProbeDifference;
}

/** The three behaviours are for people, and their wording may change. */
export interface ProbeDifference extends Omit<ProbeFinding, 'input'> {
  /** The minimised input, in quotes and with escapes. */
  input: string;
  base64: string;
  /** The command that runs it again. It needs the `--store` of the run, if that had one. */
  replay: string;
}

export function resultOf(record: Pick<CandidateRecord, 'case' | 'system' | 'sample' | 'evidence' | 'remarks'>): Result {
  const { outcome, reason, phases, detail } = decideVerdict(record.evidence);
  const { flags, repairs, toolchain } = record.remarks;
  const finding = findingOf(record);
  const unusual = unusualFindingOf(record);
  return {
    case: record.case,
    system: record.system,
    sample: record.sample,
    outcome,
    reason,
    phases,
    flags: [...flags],
    repairs: [...repairs],
    detail,
    ...(toolchain && { toolchain }),
    ...(finding && { probe: describeDifference(record, finding) }),
    ...(unusual && { unusual: describeDifference(record, unusual) }),
  };
}

export function findingOf({ evidence }: Pick<CandidateRecord, 'evidence'>): ProbeFinding | undefined {
  return evidence.kind === 'executed' ? evidence.phases.probe?.finding : undefined;
}

export function unusualFindingOf({ evidence }: Pick<CandidateRecord, 'evidence'>): ProbeFinding | undefined {
  return evidence.kind === 'executed' ? (evidence.phases.probe ?? evidence.followUp?.probe)?.unusual : undefined;
}

function describeDifference({ case: id, system, sample }: CandidateName, finding: ProbeFinding): ProbeDifference {
  const names = [id, system].some((name) => name.startsWith('-')) ? ['--', id, system] : [id, system];
  const flags = sample === 0 ? [] : ['--sample', String(sample)];
  return {
    ...finding,
    input: quoted(finding.input),
    base64: Buffer.from(finding.input, 'latin1').toString('base64'),
    replay: ['patchassay', 'replay', ...flags, ...names].map(quote).join(' '),
  };
}
