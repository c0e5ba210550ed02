import { gzipSync } from 'node:zlib';
import { groupBy } from '../../../../lib/groups.js';
import { remember } from '../../../../lib/memo.js';
import { getBlob } from '../../../../store/blobs.js';
import { type CandidateRecord, readSamples } from '../../../../store/candidate-records.js';
import type { CaseRecord } from '../../../../store/case-records.js';
import type { Database } from '../../../../store/database.js';
import { candidateKey } from '../../../../store/signals.js';
import type { CaseSummary } from '../../analysis/cases.js';
import type { Study } from '../../analysis/study.js';
import { MOST_RECOMMENDED, recommendPatches } from '../../analysis/worth-reading.js';
import { type CaseDetails, type DiffFile, PACK_IDS } from '../data.js';
import { describeCase } from './case-details.js';
import { splitDiff } from './diff-files.js';
import { buildIndex } from './page-index.js';
import { describePatch, describeSignals } from './patch-details.js';
import { readPatchTexts } from './patch-texts.js';

export interface Packs {
  /** By the id of the element that holds each. */
  byId: Map<string, string>;
  /** How many patches have their diff and their log on the page. */
  withTexts: number;
}

/** Some of one case's patches, whose texts are packed together. */
interface Batch {
  position: number;
  number: number;
  spec: CaseRecord;
  reference?: DiffFile[];
  records: CandidateRecord[];
}

/**
 * Packs what fits, the most needed first: every verdict, then every failing test, then the diffs and logs of each
 * system's first sample, and then those of the later samples.
 */
export function packEvidence(
  study: Study,
  systems: readonly string[],
  cases: readonly CaseSummary[],
  mostBytes: number,
): Packs {
  const { database } = study;
  const packs: Packs = { byId: new Map(), withTexts: 0 };
  let bytes = 0;
  const add = (id: string, value: unknown): void => {
    // Base64, so that no text of a user's can close the element that holds it.
    const packed = gzipSync(JSON.stringify(value)).toString('base64');
    packs.byId.set(id, packed);
    bytes += packed.length;
  };
  add(PACK_IDS.index, buildIndex(study, systems, cases));

  const recommended = new Set(
    recommendPatches(cases)
      .slice(0, MOST_RECOMMENDED)
      .map(({ result }) => candidateKey(result)),
  );
  const signals = describeSignals(database);
  const batches: Batch[] = [];
  for (const [position, summary] of cases.entries()) {
    if (bytes >= mostBytes) break;
    const { spec } = summary;
    const reference = spec.reference === undefined ? undefined : splitDiff(getBlob(database, spec.reference));
    const details: CaseDetails = { ...describeCase(summary), reference, patches: [] };
    for (const [number, records] of readBatches(database, summary, recommended)) {
      batches.push({ position, number, spec, reference, records });
      for (const [place, record] of records.entries()) {
        details.patches.push({
          ...describePatch(record, spec, signals.get(candidateKey(record))),
          texts: [number, place],
        });
      }
    }
    add(PACK_IDS.details(position), details);
  }

  for (const { position, number, spec, reference, records } of batches.sort((a, b) => a.number - b.number)) {
    if (bytes >= mostBytes) break;
    add(
      PACK_IDS.texts(position, number),
      records.map((record) => readPatchTexts(database, record, spec, reference)),
    );
    packs.withTexts += records.length;
  }
  return packs;
}

/** Batch 0 has the recommended patches, and batch 1 the first samples. Each later one is twice as large, to pack well. */
function readBatches(
  database: Database,
  { spec, results }: CaseSummary,
  recommended: ReadonlySet<string>,
): Map<number, CandidateRecord[]> {
  const batches = new Map<number, CandidateRecord[]>();
  for (const [system, own] of groupBy(results, (result) => result.system)) {
    const samples = new Set(own.map(({ sample }) => sample));
    const records = readSamples(database, spec.id, system).filter(({ sample }) => samples.has(sample));
    for (const [rank, record] of records.entries()) {
      const number = recommended.has(candidateKey(record)) ? 0 : 1 + Math.floor(Math.log2(rank + 1));
      remember(batches, number, () => []).push(record);
    }
  }
  return batches;
}
