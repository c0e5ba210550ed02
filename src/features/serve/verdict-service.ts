import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { throwIfCancelled, untilCancelled } from '../../lib/cancellation.js';
import { InputError } from '../../lib/errors.js';
import { sha256 } from '../../lib/hash.js';
import { SharedWork } from '../../lib/shared-work.js';
import type { Executor } from '../../runtime/executor/executor.js';
import { unscored } from '../../runtime/executor/grader.js';
import { withToolchainFlag } from '../../runtime/executor/toolchain-choice.js';
import { NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { toSubmission } from '../generate/index.js';
import type { PostedPrediction } from './read-body.js';
import type { Judged, Recorded, Recorder } from './recorder.js';
import type { ServedCases } from './served-cases.js';

interface Parts {
  cases: ServedCases;
  executor: Executor;
  database: Database;
  recorder: Recorder;
  warn(message: string): void;
}

const DEFAULT_SYSTEM = 'serve';

/** Grades the predictions of requests on cases that stay prepared. It knows nothing of HTTP. */
export class VerdictService {
  /** What the store has been told of each case. */
  readonly #recorded = new Map<Case, { digest: string; isValid: boolean }>();
  readonly #lastWarnings = new Map<Case, string>();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #preparing = new SharedWork<void>();
  readonly #inTurn: LimitFunction;

  constructor(private readonly parts: Parts) {
    // A local executor has its own turns, and answers from the store without one.
    const { sandbox, width } = parts.executor;
    this.#inTurn = pLimit(sandbox ? Number.POSITIVE_INFINITY : width);
  }

  /** Prepares a case and runs its controls, unless that has been done. */
  async prepare(spec: Case): Promise<void> {
    const { known, fault } = await this.parts.executor.control(spec);
    if (fault) this.#warn(spec, fault.detail);
    if (!known) return;
    this.parts.recorder.saveCase(spec, known);
    this.#recorded.set(spec, { digest: known.digest, isValid: !fault });
  }

  /** In the order of the predictions. Throws InputError before anything runs. A cancelled request records nothing. */
  async judge(predictions: readonly PostedPrediction[], signal: AbortSignal): Promise<Recorded[]> {
    const specs = predictions.map(({ id, place }) => this.parts.cases.require(id, place));
    // Each prediction listens to it.
    setMaxListeners(0, signal);
    const grading = predictions.map((posted, index) => this.#track(this.#grade(specs[index] as Case, posted, signal)));
    const judged = await untilCancelled(Promise.all(grading), signal);
    throwIfCancelled(signal);
    return this.parts.recorder.saveCandidates(judged);
  }

  /** Waits for what cancelled requests have left running. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }

  /** Whatever goes wrong leaves this candidate unscored, and the others of its list alone. */
  async #grade(spec: Case, posted: PostedPrediction, signal: AbortSignal): Promise<Judged> {
    const name = { case: spec.id, system: posted.system ?? DEFAULT_SYSTEM, sample: posted.sample };
    let submission: Submission = posted.reply === undefined ? posted.submission : { kind: 'patch', text: posted.reply };
    let graded: Judged['graded'];
    try {
      if (posted.reply !== undefined) submission = await this.#readReply(spec, posted.reply);
      graded = await this.#inTurn(() => this.#execute(spec, submission, signal));
    } catch (error) {
      graded = { ...unscored(this.parts.database, asFault(error)), remarks: NO_REMARKS };
    }
    if (graded.evidence.kind === 'unscored' && !signal.aborted) this.#warn(spec, graded.evidence.detail);
    return { ...name, submission, graded };
  }

  async #readReply(spec: Case, text: string): Promise<Submission> {
    return toSubmission(await this.parts.cases.task(spec), { text, finish: 'complete' });
  }

  async #execute(spec: Case, submission: Submission, signal: AbortSignal): Promise<Judged['graded']> {
    throwIfCancelled(signal);
    const submissionHash = sha256(JSON.stringify(submission));
    const graded = await this.parts.executor.grade(spec, { submission, submissionHash }, signal);
    if (this.#isNewsOfCase(spec, graded)) await this.#preparing.join(spec.id, () => this.prepare(spec));
    return withToolchainFlag(graded, spec);
  }

  /** At a case's first verdict, and when it has been prepared anew with another result. */
  #isNewsOfCase(spec: Case, { caseDigest, evidence }: Judged['graded']): boolean {
    if (caseDigest === undefined) return false;
    const recorded = this.#recorded.get(spec);
    return recorded?.digest !== caseDigest || (!recorded.isValid && evidence.kind !== 'unscored');
  }

  /** A client is not told why a candidate is unscored, so the operator is. */
  #warn(spec: Case, detail: string): void {
    if (this.#lastWarnings.get(spec) !== detail) this.parts.warn(`${spec.id} gives no verdict: ${detail}`);
    this.#lastWarnings.set(spec, detail);
  }
}

/** A bug of ours is no reason to stop serving, nor to blame a patch. */
export function asFault(error: unknown): Fault {
  try {
    return classifyFault(error);
  } catch {
    const detail =
      error instanceof InputError ? error.message : `a bug in patchassay: ${(error as Error).stack ?? error}`;
    return { blames: 'machine', reason: 'internal-error', detail, log: '' };
  }
}
