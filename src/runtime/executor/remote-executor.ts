import { GRADER_VERSION } from '../../engine/verdict/evidence.js';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { distinct } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { SharedWork } from '../../lib/shared-work.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import { putBlob } from '../../store/blobs.js';
import { type GradedCandidate, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findAnswer, saveAnswer } from '../../store/executed.js';
import { type CaseArchive, packCase } from '../queue/case-archive.js';
import type { WaitOptions } from '../queue/presence.js';
import { Submitter } from '../queue/submitter.js';
import type { Executor, ExecutorUse, GradeRequest, GradingRules } from './executor.js';
import { unscored } from './grader.js';
import { chooseQueue, isFault, type WorkerAnswer, type WorkerJob } from './jobs.js';

export interface RemoteOptions extends WaitOptions {
  rules: GradingRules;
  limits: Limits;
  width: number;
  use: ExecutorUse;
}

type CachedResult = GradedCandidate & { cached: boolean };

/** Needs no sandbox and no toolchain on this machine. */
export async function remoteExecutor(database: Database, address: string, options: RemoteOptions): Promise<Executor> {
  const { rules, limits, width, use } = options;
  const submitter = await Submitter.open<WorkerJob, WorkerAnswer>(address, options);
  const archives = new Map<string, Promise<CaseArchive>>();
  const running = new SharedWork<CachedResult>();
  const pack = (spec: Case): Promise<CaseArchive> => remember(archives, spec.file, () => packCase(spec));
  const unscoredFor = (fault: Fault): CachedResult => ({ ...unscored(database, fault), remarks: NO_REMARKS });

  /** A stored answer counts only if a worker with the toolchain that gave it is there now. */
  async function findOrSubmit(
    spec: Case,
    archive: CaseArchive,
    entry: GradeRequest,
    key: string,
    signal: AbortSignal,
  ): Promise<CachedResult> {
    for (const toolchain of distinct(submitter.presence.workers(chooseQueue(spec)).map((one) => one.toolchain))) {
      const known = findAnswer(database, contentKey([key, toolchain]));
      if (known) return { ...known, cached: true };
    }
    const job = { rules, limits, use, entry };
    const { answer, toolchain } = await submitter.submit(chooseQueue(spec), archive, job, isFault, signal);
    if (!('assayed' in answer)) return unscoredFor((answer as Extract<WorkerAnswer, { fault: Fault }>).fault);
    return database.atomically(() => {
      const logs = Object.entries(answer.assayed.logs).map(([phase, text]) => [phase, putBlob(database, text)]);
      const graded = { ...answer.assayed, logs: Object.fromEntries(logs) };
      if (graded.evidence.kind !== 'unscored') saveAnswer(database, contentKey([key, toolchain]), graded);
      return graded;
    });
  }

  return {
    width,
    async control(spec) {
      try {
        const { answer } = await submitter.submit(chooseQueue(spec), await pack(spec), { rules, limits, use }, isFault);
        if ('controls' in answer) return answer.controls;
        return { fault: 'fault' in answer ? answer.fault : undefined };
      } catch (error) {
        return { fault: classifyFault(error) };
      }
    },
    async grade(spec, { submission, submissionHash }, signal) {
      try {
        const archive = await pack(spec);
        const key = contentKey([archive.hash, submissionHash, rules, limits, GRADER_VERSION]);
        const isIdentical = running.has(key);
        const entry = { submission, submissionHash };
        const result = await running.join(key, (shared) => findOrSubmit(spec, archive, entry, key, shared), signal);
        return isIdentical ? { ...result, cached: result.evidence.kind !== 'unscored' } : result;
      } catch (error) {
        return unscoredFor(classifyFault(error));
      }
    },
    close: () => submitter.close(),
  };
}
