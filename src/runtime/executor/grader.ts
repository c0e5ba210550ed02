import pLimit, { type LimitFunction } from 'p-limit';
import { type Admissible, admitSubmission, type Remarks } from '../../engine/admission/submission.js';
import { evidenceFlags } from '../../engine/flags/evidence-flags.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import { type ExecutionRules, execute, type ValidatedCase } from '../../engine/phases/phases.js';
import { listFailedSteps } from '../../engine/phases/witness.js';
import { resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { Evidence, Logs } from '../../engine/verdict/evidence.js';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import type { Refusal } from '../../inputs/predictions/prediction.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { renderDiff } from '../../lib/diff/render.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { putBlob } from '../../store/blobs.js';
import { type GradedCandidate, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findResult, forgetControls, type StoredResult, saveResult } from '../../store/executed.js';
import type { StagedPrediction } from '../../store/staged-predictions.js';
import type { CaseValidation } from './case-validation.js';
import { WitnessQueue } from './witness-queue.js';

type AdmissibleRequest = Pick<StagedPrediction, 'submissionHash'> & { submission: Admissible };
type CachedResult = StoredResult & { cached: boolean };

/** A result whose candidate needs no sandbox any more. It may still wait for a witness, or for an identical patch. */
interface Pending {
  result: Promise<CachedResult>;
}

/** Takes candidates from submission to evidence. It executes no change twice, and stores no failure without a witness. */
export class Grader {
  readonly #running = new Map<string, Promise<CachedResult>>();
  readonly #witnesses = new WeakMap<ValidatedCase, WitnessQueue>();
  readonly #inTurn: LimitFunction;

  /** `concurrency` candidates are executed at once, however many are handed over. */
  constructor(
    private readonly database: Database,
    private readonly rules: ExecutionRules & { strict: boolean },
    concurrency: number,
  ) {
    this.#inTurn = pLimit(concurrency);
  }

  async grade(entry: AdmissibleRequest, validation: CaseValidation): Promise<GradedCandidate & CachedResult> {
    const caseDigest = validation.prepared?.digest;
    if (validation.fault) return { ...unscored(this.database, validation.fault), remarks: NO_REMARKS, caseDigest };
    const attempt = () => this.#inTurn(() => this.#attempt(entry, validation));
    const { result, remarks, diff } = await this.#witnessesFor(validation).during(attempt);
    const { evidence, logs, cached } = await result;
    remarks.flags.push(...evidenceFlags(evidence, validation));
    return { evidence, logs, cached, remarks, caseDigest, diff };
  }

  async #attempt(
    entry: AdmissibleRequest,
    validated: ValidatedCase,
  ): Promise<Pending & Pick<GradedCandidate, 'remarks' | 'diff'>> {
    const { prepared } = validated;
    const admission = await admitSubmission(validated, entry.submission, this.rules.strict);
    const flags = [...admission.flags, ...(prepared.spec.regression ? [] : ['poc-only'])];
    const remarks: Remarks = {
      flags,
      repairs: admission.repairs,
      notes: admission.notes,
      toolchain: prepared.toolchain.versions,
    };
    if (admission.refusal) return { ...(await this.#refuse(entry, validated, admission.refusal)), remarks };

    const { changes } = admission;
    flags.push(...(await patchFlags(changes, prepared)));
    return { ...(await this.#execute(entry, validated, changes)), remarks, diff: renderDiff(changes) };
  }

  async #execute(entry: AdmissibleRequest, validated: ValidatedCase, changes: readonly FileChange[]): Promise<Pending> {
    const { prepared, controls } = validated;
    const { allPhases, skipsFollowUp } = this.rules;
    const extent = skipsFollowUp ? [allPhases, 'no follow-up'] : [allPhases];
    try {
      const patch = await resolvePatch(changes, prepared);
      const key = contentKey([prepared.key, controls.digest, patch.key, ...extent]);
      return await this.#obtain(key, validated, () => execute(validated, patch, this.rules));
    } catch (error) {
      if (error instanceof UnavailablePackage) {
        return this.#refuse(entry, validated, { reason: 'bad-dependency', detail: error.message });
      }
      return { result: Promise.resolve(unscored(this.database, classifyFault(error))) };
    }
  }

  #refuse({ submissionHash }: AdmissibleRequest, validated: ValidatedCase, refusal: Refusal): Promise<Pending> {
    const { prepared } = validated;
    const key = contentKey([prepared.key, submissionHash, refusal]);
    const evidence: Evidence = { kind: 'refused', ...refusal, ...(prepared.probe && { hasProbe: true }) };
    return this.#obtain(key, validated, async () => ({ evidence, logs: {} }));
  }

  async #obtain(key: string, validated: ValidatedCase, produce: () => Promise<Observed>): Promise<Pending> {
    const stored = findResult(this.database, key);
    if (stored) return { result: Promise.resolve({ ...stored, cached: true }) };
    const twin = this.#running.get(key);
    if (twin) return { result: twin.then((same) => ({ ...same, cached: same.evidence.kind !== 'unscored' })) };

    const produced = produce();
    const result = produced
      .then((observed) => this.#confirm(key, validated, observed))
      .catch((error) => unscored(this.database, classifyFault(error)))
      .finally(() => this.#running.delete(key));
    this.#running.set(key, result);
    await Promise.race([produced.catch(() => result), result]);
    return { result };
  }

  async #confirm(key: string, validated: ValidatedCase, { evidence, logs }: Observed): Promise<CachedResult> {
    const fault = await this.#witnessesFor(validated).findFault(listFailedSteps(evidence));
    if (!fault) return { ...saveResult(this.database, key, evidence, logs), cached: false };
    forgetControls(this.database, validated.prepared.key);
    return unscored(this.database, fault);
  }

  #witnessesFor(validated: ValidatedCase): WitnessQueue {
    return remember(this.#witnesses, validated, () => new WitnessQueue(validated));
  }
}

interface Observed {
  evidence: Evidence;
  logs: Logs;
}

export function unscored(database: Database, { reason, detail, log }: Fault): CachedResult {
  const logs = log === '' ? {} : { controls: putBlob(database, log) };
  return { evidence: { kind: 'unscored', reason, detail }, logs, cached: false };
}
