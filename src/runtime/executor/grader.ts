import { type Admissible, admitSubmission, type Remarks } from '../../engine/admission/submission.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import { execute, type ValidatedCase } from '../../engine/phases/phases.js';
import { resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { Evidence, Logs } from '../../engine/verdict/evidence.js';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import type { Refusal } from '../../inputs/predictions/prediction.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import { renderDiff } from '../../lib/diff/index.js';
import { contentKey } from '../../lib/hash.js';
import { putBlob } from '../../store/blobs.js';
import { type GradedCandidate, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findResult, type StoredResult, saveResult } from '../../store/executed.js';
import type { StagedPrediction } from '../../store/staged-predictions.js';
import type { CaseValidation } from './case-validation.js';

type AdmissibleRequest = Pick<StagedPrediction, 'submissionHash'> & { submission: Admissible };
type CachedResult = StoredResult & { cached: boolean };

/** Takes candidates from submission to evidence, and executes no change twice. */
export class Grader {
  readonly #running = new Map<string, Promise<StoredResult>>();

  constructor(
    private readonly database: Database,
    private readonly rules: { strict: boolean; allPhases: boolean },
  ) {}

  async grade(entry: AdmissibleRequest, validation: CaseValidation): Promise<GradedCandidate & CachedResult> {
    const caseDigest = validation.prepared?.digest;
    if (validation.fault) return { ...unscored(this.database, validation.fault), remarks: NO_REMARKS, caseDigest };
    const { prepared } = validation;
    const admission = await admitSubmission(prepared, entry.submission, this.rules.strict);
    const flags = [...admission.flags, ...(prepared.spec.regression ? [] : ['poc-only'])];
    const remarks: Remarks = { flags, repairs: admission.repairs, notes: admission.notes };
    if (admission.refusal)
      return { ...(await this.#refuse(entry, validation, admission.refusal)), remarks, caseDigest };

    const { changes } = admission;
    flags.push(...patchFlags(changes, prepared));
    const obtained = await resolvePatch(changes, prepared)
      .then((patch) => {
        const key = contentKey([prepared.key, validation.controls.digest, patch.key, this.rules.allPhases]);
        return this.#obtain(key, () => execute(validation, patch, this.rules.allPhases));
      })
      .catch((error) =>
        error instanceof UnavailablePackage
          ? this.#refuse(entry, validation, { reason: 'bad-dependency', detail: error.message })
          : unscored(this.database, classifyFault(error)),
      );
    if (obtained.evidence.kind === 'executed' && obtained.evidence.restored.length > 0) flags.push('build-edits-tests');
    return { ...obtained, remarks, caseDigest, diff: renderDiff(changes) };
  }

  #refuse({ submissionHash }: AdmissibleRequest, { prepared }: ValidatedCase, refusal: Refusal): Promise<CachedResult> {
    const key = contentKey([prepared.key, submissionHash, refusal]);
    const evidence: Evidence = { kind: 'refused', ...refusal, ...(prepared.probe && { hasProbe: true }) };
    return this.#obtain(key, async () => ({ evidence, logs: {} }));
  }

  async #obtain(key: string, produce: () => Promise<{ evidence: Evidence; logs: Logs }>): Promise<CachedResult> {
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

export function unscored(database: Database, { reason, detail, log }: Fault): CachedResult {
  const logs = log === '' ? {} : { controls: putBlob(database, log) };
  return { evidence: { kind: 'unscored', reason, detail }, logs, cached: false };
}
