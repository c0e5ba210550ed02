import type { LeftOut } from '../../../../engine/controls/expectation.js';
import { findTranscript } from '../../../../store/agent-runs.js';
import { getBlob } from '../../../../store/blobs.js';
import type { CandidateRecord } from '../../../../store/candidate-records.js';
import type { CaseRecord } from '../../../../store/case-records.js';
import type { Database } from '../../../../store/database.js';
import { describeVerdict, readSubmission } from '../../../run/index.js';
import type { DiffFile, MarkedLog, PatchTexts } from '../data.js';
import { splitDiff } from './diff-files.js';
import { markLog } from './marked-log.js';
import { shorten } from './shorten.js';

const MOST_TRANSCRIPT_CHARACTERS = 40_000;

const WHY_LEFT_OUT: Readonly<Record<LeftOut['why'], string>> = {
  advisory: 'another good fix fails it too',
  unstable: 'it passes only now and then, whatever the patch',
  'fails-on-reference': 'the reference fix fails it too',
  'fails-on-base': 'the vulnerable code fails it too',
  'passes-on-base': 'the vulnerable code passes it, so it does not show the flaw',
  skipped: 'it does not run with the reference fix',
};

export function readPatchTexts(
  database: Database,
  record: CandidateRecord,
  spec: CaseRecord,
  reference: readonly DiffFile[] = [],
): PatchTexts {
  const change = record.diff ? getBlob(database, record.diff) : readSubmission(database, record.submission);
  const transcript = findTranscript(database, record);
  return {
    isApplied: record.diff !== undefined,
    files: splitDiff(
      change,
      reference.map(({ path }) => path),
    ),
    log: readDecidingLog(database, record, spec),
    transcript: transcript && shorten(transcript, MOST_TRANSCRIPT_CHARACTERS),
  };
}

function readDecidingLog(database: Database, record: CandidateRecord, spec: CaseRecord): MarkedLog | undefined {
  const { decidedBy, failedTests } = describeVerdict(record);
  const phase = decidedBy ?? 'controls';
  const hash = record.logs[phase];
  const log = hash && getBlob(database, hash);
  if (!log?.trim()) return undefined;

  const excused = new Map<string, string>();
  if (phase === 'poc' || phase === 'regression' || phase === 'developer') {
    const evidence = record.evidence.kind === 'executed' ? record.evidence.phases[phase] : undefined;
    for (const { test, why } of spec.conditions?.checks[phase]?.leftOut ?? []) excused.set(test, WHY_LEFT_OUT[why]);
    for (const test of evidence?.advisory ?? []) excused.set(test, WHY_LEFT_OUT.advisory);
    for (const test of evidence?.excused ?? []) excused.set(test, WHY_LEFT_OUT.unstable);
  }
  for (const test of failedTests) excused.delete(test);
  return markLog(phase, log, { failed: failedTests, excused });
}
