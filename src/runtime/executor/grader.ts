import pLimit, { type LimitFunction } from 'p-limit';
import { type Admissible, admitSubmission, type Remarks } from '../../engine/admission/submission.js';
import { evidenceFlags } from '../../engine/flags/evidence-flags.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import { type ExecutionRules, execute, type ValidatedCase } from '../../engine/phases/phases.js';
import { listFailedSteps, needsBuild } from '../../engine/phases/witness.js';
import { resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { Evidence, Logs } from '../../engine/verdict/evidence.js';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import type { Refusal } from '../../inputs/predictions/prediction.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import { throwIfCancelled } from '../../lib/cancellation.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { renderDiff } from '../../lib/diff/render.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { SharedWork } from '../../lib/shared-work.js';
import { putBlob } from '../../store/blobs.js';
import { type GradedCandidate, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findResult, type StoredResult, saveResult } from '../../store/executed.js';
import type { StagedPrediction } from '../../store/staged-predictions.js';
import { type CaseValidation, discardControls } from './case-validation.js';
import { WitnessQueue } from './witness-queue.js';

type AdmissibleRequest = Pick<StagedPrediction, 'submissionHash'> & { submission: Admissible };
type CachedResult = StoredResult & { cached: boolean };

/** A result whose candidate needs no sandbox any more. It may still wait for a witness, or for an identical patch. */
interface Pending {
  result: Promise<CachedResult>;
}

/** One candidate on its way. */
interface Attempt {
  entry: AdmissibleRequest;
  validated: ValidatedCase;
  signal: AbortSignal | undefined;
}

interface GraderRules extends ExecutionRules {
  strict: boolean;
  /** Each candidate has a caller waiting for it, and there is no last one. */
  isOnDemand?: boolean;
}

/** Takes candidates from submission to evidence. It executes no change twice, and stores no failure without a witness. */
export class Grader {
  readonly #running = new SharedWork<CachedResult>();
  readonly #witnesses = new WeakMap<ValidatedCase, WitnessQueue>();
  readonly #fileWitnesses = new WeakMap<ValidatedCase, WitnessQueue>();
  // Apart, so that a stored result never waits for another candidate's tests.
  readonly #admitting: LimitFunction;
  readonly #executing: LimitFunction;

  /** `concurrency` candidates are executed at once, however many are handed over. */
  constructor(
    private readonly database: Database,
    private readonly rules: GraderRules,
    concurrency: number,
  ) {
    this.#admitting = pLimit(concurrency);
    this.#executing = pLimit(concurrency);
  }

  /** `signal` cancels the execution, unless an identical patch still waits for it. The candidate is then unscored. */
  async grade(
    entry: AdmissibleRequest,
    validation: CaseValidation,
    signal?: AbortSignal,
  ): Promise<GradedCandidate & CachedResult> {
    const caseDigest = validation.prepared?.digest;
    if (validation.fault) return { ...unscored(this.database, validation.fault), remarks: NO_REMARKS, caseDigest };
    const attempt = () => this.#attempt({ entry, validated: validation, signal });
    const { result, remarks, diff } = await this.#witnessesFor(validation).during(attempt);
    const { evidence, logs, cached } = await result;
    remarks.flags.push(...evidenceFlags(evidence, validation));
    return { evidence, logs, cached, remarks, caseDigest, diff };
  }

  async #attempt(attempt: Attempt): Promise<Pending & Pick<GradedCandidate, 'remarks' | 'diff'>> {
    const { entry, validated } = attempt;
    const { prepared } = validated;
    const admission = await this.#admitting(() => admitSubmission(validated, entry.submission, this.rules.strict));
    const flags = [...admission.flags, ...(prepared.spec.regression ? [] : ['poc-only'])];
    const remarks: Remarks = {
      flags,
      repairs: admission.repairs,
      notes: admission.notes,
      toolchain: prepared.toolchain.versions,
    };
    if (admission.refusal) return { ...(await this.#refuse(attempt, admission.refusal)), remarks };

    const { changes } = admission;
    flags.push(...(await patchFlags(changes, prepared)));
    return { ...(await this.#execute(attempt, changes)), remarks, diff: renderDiff(changes) };
  }

  async #execute(attempt: Attempt, changes: readonly FileChange[]): Promise<Pending> {
    const { validated } = attempt;
    const { prepared, controls } = validated;
    const { allPhases, skipsFollowUp } = this.rules;
    const extent = skipsFollowUp ? [allPhases, 'no follow-up'] : [allPhases];
    try {
      const patch = await this.#admitting(() => resolvePatch(changes, prepared));
      const key = contentKey([prepared.key, controls.digest, patch.key, ...extent]);
      return await this.#obtain(key, attempt, (signal) =>
        this.#executing(() => execute(validated, { ...patch, signal }, this.rules)),
      );
    } catch (error) {
      if (error instanceof UnavailablePackage) {
        return this.#refuse(attempt, { reason: 'bad-dependency', detail: error.message });
      }
      return { result: Promise.resolve(unscored(this.database, classifyFault(error))) };
    }
  }

  #refuse(attempt: Attempt, refusal: Refusal): Promise<Pending> {
    const { prepared } = attempt.validated;
    const key = contentKey([prepared.key, attempt.entry.submissionHash, refusal]);
    const evidence: Evidence = { kind: 'refused', ...refusal, ...(prepared.probe && { hasProbe: true }) };
    return this.#obtain(key, attempt, async () => ({ evidence, logs: {} }));
  }

  async #obtain(key: string, attempt: Attempt, produce: (signal: AbortSignal) => Promise<Observed>): Promise<Pending> {
    const stored = findResult(this.database, key);
    if (stored) return { result: Promise.resolve({ ...stored, cached: true }) };

    let produced: Promise<Observed> | undefined;
    const start = (signal: AbortSignal): Promise<CachedResult> => {
      produced = produce(signal);
      return produced
        .then((observed) => this.#confirm(key, attempt.validated, observed, signal))
        .catch((error) => unscored(this.database, classifyFault(error)));
    };
    const result = this.#running.join(key, start, attempt.signal);
    if (!produced) return { result: result.then((same) => ({ ...same, cached: same.evidence.kind !== 'unscored' })) };
    await Promise.race([produced.catch(() => result), result]);
    return { result };
  }

  async #confirm(
    key: string,
    validated: ValidatedCase,
    { evidence, logs }: Observed,
    signal: AbortSignal,
  ): Promise<CachedResult> {
    throwIfCancelled(signal);
    const steps = listFailedSteps(evidence);
    const witnesses = needsBuild(steps) ? this.#witnessesFor(validated) : this.#fileWitnessesFor(validated);
    const fault = await witnesses.findFault(steps);
    if (!fault) return { ...saveResult(this.database, key, evidence, logs), cached: false };
    await discardControls(this.database, validated.prepared);
    return unscored(this.database, fault);
  }

  #witnessesFor(validated: ValidatedCase): WitnessQueue {
    return remember(this.#witnesses, validated, () => new WitnessQueue(validated, this.rules.isOnDemand));
  }

  /** These only look at the project's files, so they do not wait for the case's other candidates. */
  #fileWitnessesFor(validated: ValidatedCase): WitnessQueue {
    return remember(this.#fileWitnesses, validated, () => new WitnessQueue(validated, this.rules.isOnDemand));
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
