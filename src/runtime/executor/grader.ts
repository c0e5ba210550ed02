import type { Remarks } from '../../engine/admission/admission.js';
import { type Admissible, admitTo } from '../../engine/admission/submission.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import { type Controlled, type Execution, execute } from '../../engine/phases/phases.js';
import { patchOf } from '../../engine/prepare/prepared-case.js';
import type { Evidence } from '../../engine/verdict/evidence.js';
import { type Fault, faultOf } from '../../engine/verdict/faults.js';
import type { Refusal } from '../../inputs/predictions/prediction.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import { renderDiff } from '../../lib/diff/index.js';
import { keyOf } from '../../lib/hash.js';
import { putBlob } from '../../store/blobs.js';
import { type Assayed, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findResult, type StoredResult, saveResult } from '../../store/executed.js';
import type { Entry } from '../../store/staged-predictions.js';
import type { Standing } from './case-validation.js';

type Handed = Pick<Entry, 'submissionHash'> & { submission: Admissible };
type Obtained = StoredResult & { cached: boolean };

/** Takes candidates from submission to evidence, and executes no change twice. */
export class Assayer {
  readonly #running = new Map<string, Promise<StoredResult>>();

  constructor(
    private readonly database: Database,
    private readonly rules: { strict: boolean; allPhases: boolean },
  ) {}

  async assay(entry: Handed, standing: Standing): Promise<Assayed & Obtained> {
    const caseDigest = standing.subject?.digest;
    if (standing.fault) return { ...unscored(this.database, standing.fault), remarks: NO_REMARKS, caseDigest };
    const { subject } = standing;
    const admission = await admitTo(subject, entry.submission, this.rules.strict);
    const flags = [...admission.flags, ...(subject.spec.regression ? [] : ['poc-only'])];
    const remarks: Remarks = { flags, repairs: admission.repairs, notes: admission.notes };
    if (admission.refusal) return { ...(await this.#refuse(entry, standing, admission.refusal)), remarks, caseDigest };

    const { changes } = admission;
    flags.push(...patchFlags(changes, subject));
    const obtained = await patchOf(changes, subject)
      .then((patch) => {
        const key = keyOf([subject.key, standing.controls.digest, patch.key, this.rules.allPhases]);
        return this.#obtain(key, () => execute(standing, patch, this.rules.allPhases));
      })
      .catch((error) =>
        error instanceof UnavailablePackage
          ? this.#refuse(entry, standing, { reason: 'bad-dependency', detail: error.message })
          : unscored(this.database, faultOf(error)),
      );
    if (obtained.evidence.kind === 'executed' && obtained.evidence.restored.length > 0) flags.push('build-edits-tests');
    return { ...obtained, remarks, caseDigest, diff: renderDiff(changes) };
  }

  #refuse({ submissionHash }: Handed, { subject }: Controlled, refusal: Refusal): Promise<Obtained> {
    const key = keyOf([subject.key, submissionHash, refusal]);
    const evidence: Evidence = { kind: 'refused', ...refusal, ...(subject.probe && { hasProbe: true }) };
    return this.#obtain(key, async () => ({ evidence, logs: {} }));
  }

  async #obtain(key: string, produce: () => Promise<Execution>): Promise<Obtained> {
    const known = findResult(this.database, key) ?? this.#running.get(key);
    if (known) return { ...(await known), cached: true };
    const result = produce().then(({ evidence, logs }) => saveResult(this.database, key, evidence, logs));
    this.#running.set(key, result);
    try {
      return { ...(await result), cached: false };
    } finally {
      this.#running.delete(key);
    }
  }
}

export function unscored(database: Database, { reason, detail, log }: Fault): Obtained {
  const logs = log === '' ? {} : { controls: putBlob(database, log) };
  return { evidence: { kind: 'unscored', reason, detail }, logs, cached: false };
}
