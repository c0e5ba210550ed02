import pLimit from 'p-limit';
import { WITNESS_FAILED } from '../../engine/phases/witness.js';
import type { Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { renderDiff } from '../../lib/diff/index.js';
import { remember } from '../../lib/memo.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { GradedCandidate } from '../../store/candidate-records.js';
import type { CaseConditions } from '../../store/case-records.js';
import type { Database } from '../../store/database.js';
import type { StagedPrediction } from '../../store/staged-predictions.js';
import { type CaseValidation, describeConditions, validateCase } from './case-validation.js';
import { Grader } from './grader.js';
import { FAILURES_PER_WITNESS } from './witness-queue.js';

export interface GradingRules {
  strict: boolean;
  allPhases: boolean;
  clean: boolean;
}

/** What a case's controls showed. */
export interface ControlsResult {
  known?: { digest: string; conditions?: CaseConditions; referenceDiff: string };
  fault?: Fault;
}

export type GradeRequest = Pick<StagedPrediction, 'submission' | 'submissionHash'>;

/** Judges candidates, here or on workers. The logs that its results name are in the store. */
export interface Executor {
  /** How many candidates it is worth handing over at once. */
  width: number;
  /** Of this machine, if it runs here. */
  sandbox?: { version: string; overlay: boolean };
  control(spec: Case): Promise<ControlsResult>;
  grade(spec: Case, entry: GradeRequest): Promise<GradedCandidate & { cached: boolean }>;
  close(): Promise<void>;
}

export function localExecutor(database: Database, sandbox: Sandbox, rules: GradingRules, jobs: number): Executor {
  // One more than can run, so that our own work on it overlaps with the others' steps.
  const grader = new Grader(database, rules, jobs + 1);
  const validations = new Map<string, Promise<CaseValidation>>();
  const limit = pLimit({ concurrency: jobs, rejectOnClear: true });
  const validate = (spec: Case): Promise<CaseValidation> =>
    remember(validations, spec.file, () => limit(() => validateCase(spec, sandbox, database, 'reuse', rules.clean)));
  const { version, overlay } = sandbox.info;
  return {
    width: jobs + FAILURES_PER_WITNESS,
    sandbox: { version, overlay },
    async control(spec) {
      const validation = await validate(spec);
      const { prepared, fault } = validation;
      const conditions = validation.fault ? undefined : describeConditions(validation);
      return {
        fault,
        known: prepared && {
          digest: prepared.digest,
          conditions,
          referenceDiff: renderDiff(prepared.reference.changes),
        },
      };
    },
    async grade(spec, entry) {
      const validation = validate(spec);
      const graded = await grader.grade(entry, await validation);
      const { evidence } = graded;
      // The case is prepared and controlled anew for its next candidate.
      const isStale = evidence.kind === 'unscored' && evidence.reason === WITNESS_FAILED;
      if (isStale && validations.get(spec.file) === validation) validations.delete(spec.file);
      return graded;
    },
    async close() {
      limit.clearQueue();
      await Promise.allSettled(validations.values());
    },
  };
}
