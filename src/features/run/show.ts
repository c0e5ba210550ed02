import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import { PHASES, type Phase } from '../../engine/verdict/evidence.js';
import { decideVerdict } from '../../engine/verdict/verdict.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { InputError } from '../../lib/errors.js';
import { findName } from '../../lib/names.js';
import { counted } from '../../lib/text.js';
import type { StoreOptions } from '../../runtime/executor/options.js';
import { type ProbeDifference, type Result, resultOf } from '../../runtime/executor/result.js';
import { getBlob } from '../../store/blobs.js';
import { type CandidateRecord, readSamples } from '../../store/candidate-records.js';
import { readCases } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { readEntrants } from '../../store/runs.js';

/** A verdict with its evidence. */
export interface Shown extends Result {
  /** The phase that decided, if one did. */
  decidedBy?: Phase;
  /** Of the deciding phase. */
  failedTests: string[];
  /** Required tests of the deciding phase that were skipped or never reported. */
  missingTests: string[];
  /** Sanitizer reports of the deciding phase, beyond the reference's. */
  findings: string[];
  notes: string[];
  /** The changes that were tested. Absent when the patch did not get that far. */
  diff?: string;
  /** The text as it was handed in. */
  submission: string;
  /** The head and the tail of each phase's last run. `controls` is the run that made the case invalid. */
  logs: Partial<Record<Phase | 'controls', string>>;
}

export interface ShowOptions extends StoreOptions {
  /** The default is the first. */
  sample?: number;
}

/** One stored candidate: its diff, the phase that decided, the failing tests and the logs. */
export async function show(caseId: string, system: string, options: ShowOptions = {}): Promise<Shown> {
  const database = Database.open(options.store ?? DEFAULT_STORE, 'existing');
  try {
    return describeCandidate(database, findCandidate(database, caseId, system, options.sample));
  } finally {
    database.close();
  }
}

export function findCandidate(database: Database, caseId: string, system: string, wanted?: number): CandidateRecord {
  const cases = readCases(database);
  const byAlias = cases.find(({ aliases }) => aliases.some((alias) => alias.toLowerCase() === caseId.toLowerCase()));
  const ids = cases.map(({ id }) => id);
  const id = findName('case', ids.includes(caseId) ? caseId : (byAlias?.id ?? caseId), ids);
  const name = findName('executed system', system, [...readEntrants(database).keys()]);
  const samples = readSamples(database, id, name);
  const record = samples.find(({ sample }) => sample === (wanted ?? sample));
  if (record) return record;
  throw new InputError(
    samples.length === 0
      ? `${name} has no prediction for ${id}`
      : `${name} has no sample ${wanted} for ${id}; it has ${samples.map(({ sample }) => sample).join(', ')}`,
  );
}

export function describeCandidate(database: Database, record: CandidateRecord): Shown {
  return {
    ...describeVerdict(record),
    ...(record.diff && { diff: getBlob(database, record.diff) }),
    submission: readSubmission(database, record.submission),
    logs: Object.fromEntries(Object.entries(record.logs).map(([phase, hash]) => [phase, getBlob(database, hash)])),
  };
}

/** All but the long texts, which are slow to read. */
export function describeVerdict(record: CandidateRecord): Omit<Shown, 'diff' | 'submission' | 'logs'> {
  const { decidedBy } = decideVerdict(record.evidence);
  const decisive = record.evidence.kind === 'executed' && decidedBy ? record.evidence.phases[decidedBy] : undefined;
  const realTests = (tests: string[] = []): string[] => tests.filter((test) => test !== WHOLE_COMMAND);
  return {
    ...resultOf(record),
    ...(decidedBy && { decidedBy }),
    failedTests: realTests(decisive?.failure?.failed ?? decisive?.broken),
    missingTests: realTests(decisive?.failure?.missing),
    findings: decisive?.failure?.findings ?? [],
    notes: [...record.remarks.notes, ...evidenceNotes(record)],
  };
}

function evidenceNotes({ evidence }: CandidateRecord): string[] {
  if (evidence.kind !== 'executed') return [];
  const listed = (what: string, items: readonly string[] = []): string[] =>
    items.length > 0 ? [`${what}: ${[...new Set(items)].join('; ')}.`] : [];
  const { unconfirmed } = evidence.phases.probe ?? {};
  return [
    ...(unconfirmed ? [`${counted(unconfirmed, 'input')} of the probe differed once, and not again.`] : []),
    ...listed('The build changed protected files, which were put back', evidence.restored),
    ...PHASES.flatMap((phase) => [
      ...listed(`Sanitizer reports in ${phase} that the reference fix has too`, evidence.phases[phase]?.sharedFindings),
      ...listed(
        `Failed in ${phase}, but advisory, since another good fix fails it too`,
        evidence.phases[phase]?.advisory,
      ),
      ...listed(`Failed in ${phase}, but unstable with the reference fix too`, evidence.phases[phase]?.excused),
    ]),
  ];
}

export function readSubmission(database: Database, hash: string): string {
  const submission: Submission = JSON.parse(getBlob(database, hash));
  if (submission.kind !== 'files') return submission.text;
  return Object.entries(submission.files)
    .map(([path, text]) => `==> ${path} <==\n${text}`)
    .join('\n');
}

/** A probe's difference as lines for people. */
export function probeLines({
  input,
  isAlone,
  vulnerable,
  reference,
  candidate,
  differing,
  of,
  replay,
}: ProbeDifference): string[] {
  return [
    `input: ${input}${isAlone ? '' : ' (only after the inputs before it)'}`,
    `the vulnerable code: ${vulnerable}`,
    `the reference fix: ${reference}`,
    `this patch: ${candidate}`,
    `inputs that differ: ${differing} of ${of}`,
    `to replay it: ${replay}`,
  ];
}
