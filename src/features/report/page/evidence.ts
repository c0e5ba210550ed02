import { gzipSync } from 'node:zlib';
import { printable, truncateList } from '../../../lib/text.js';
import { findTranscript } from '../../../store/agent-runs.js';
import { getBlob } from '../../../store/blobs.js';
import { readSamples } from '../../../store/candidate-records.js';
import type { CaseRecord } from '../../../store/case-records.js';
import { describeCandidate, probeLines, type Shown } from '../../run/index.js';
import { type Attempts, isHeadline, type Study } from '../analysis/study.js';
import type { CandidateEvidence, CaseEvidence, GridData } from './data.js';

const MOST_EMBEDDED = 10_000;
const MOST_EMBEDDED_BYTES = 24 * 1024 * 1024;
const MOST_CHARACTERS = 40_000;
const MOST_LISTED = 50;

export function gridOf(study: Study, systems: readonly string[]): GridData {
  const byCase = systems.map((system) => new Map(study.systems.get(system)?.map((one) => [one.spec.id, one])));
  const cellOf = (attempts: Attempts | undefined): GridData['cases'][number]['cells'][number] =>
    attempts ? attempts.results.map(({ sample, outcome }) => [sample, outcome]) : null;
  const cases = [...study.cases.values()].map((spec) => ({
    id: spec.id,
    language: spec.language,
    cwe: spec.cwe,
    isPocOnly: !isHeadline({ spec }),
    cells: byCase.map((attempts) => cellOf(attempts.get(spec.id))),
  }));
  return { systems: [...systems], cases: cases.filter(({ cells }) => cells.some((cell) => cell !== null)) };
}

/** The packed evidence of the grid's first cases: as many as keep the page quick to make and to open. */
export function packEvidence({ database, cases }: Study, grid: GridData): string[] {
  const packs: string[] = [];
  let count = 0;
  let bytes = 0;
  for (const { id, cells } of grid.cases) {
    if (count >= MOST_EMBEDDED || bytes >= MOST_EMBEDDED_BYTES) break;
    const { description, reference } = cases.get(id) as CaseRecord;
    const records = grid.systems.flatMap((system, column) =>
      cells[column]?.length ? readSamples(database, id, system) : [],
    );
    const evidence: CaseEvidence = {
      description,
      reference: reference && bounded(getBlob(database, reference)),
      candidates: records
        .slice(0, MOST_EMBEDDED)
        .map((record) => evidenceOf(describeCandidate(database, record), findTranscript(database, record))),
    };
    const packed = pack(evidence);
    packs.push(packed);
    count += records.length;
    bytes += packed.length;
  }
  return packs;
}

/** Base64, so that no text of a user's can close the element that holds it. */
export function pack(value: unknown): string {
  return gzipSync(JSON.stringify(value)).toString('base64');
}

function evidenceOf(shown: Shown, transcript: string | undefined): CandidateEvidence {
  const { system, sample, reason, detail, phases, decidedBy } = shown;
  const log = shown.logs[decidedBy ?? 'controls'];
  const lists: CandidateEvidence['lists'] = [
    ['Failing tests', shown.failedTests],
    ['Required tests that were not reported as passed', shown.missingTests],
    ['Sanitizer reports', shown.findings],
    ['What the probe found', shown.probe ? probeLines(shown.probe) : []],
    ['A difference on unusual input, which does not count', shown.unusual ? probeLines(shown.unusual) : []],
    ['Flags', shown.flags],
    ['Repairs', shown.repairs],
    ['Notes', shown.notes],
  ];
  const some = (items: string[]): string[] => truncateList(items, MOST_LISTED);
  return {
    system,
    sample,
    reason,
    detail: printable(detail),
    phases,
    lists: lists.flatMap(([title, items]) => (items.length > 0 ? [[title, some(items).map(printable)]] : [])),
    texts: [
      [`Log of ${decidedBy ?? 'the controls'}`, log],
      ["The agent's transcript", transcript],
    ].flatMap(([title = '', text]) => (text ? [[title, bounded(text)]] : [])),
    change: { isApplied: shown.diff !== undefined, text: bounded(shown.diff ?? shown.submission) },
  };
}

function bounded(text: string): string {
  if (text.length <= MOST_CHARACTERS) return printable(text);
  const gap = `\n[${text.length - MOST_CHARACTERS} characters left out; \`patchassay show --full\` has them]\n`;
  return printable(text.slice(0, MOST_CHARACTERS / 2) + gap + text.slice(-MOST_CHARACTERS / 2));
}
