import pLimit from 'p-limit';
import { WITNESS_FAILED } from '../../engine/phases/witness.js';
import type { Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { CANCELLED } from '../../lib/cancellation.js';
import { renderDiff } from '../../lib/diff/index.js';
import { remember } from '../../lib/memo.js';
import { SANDBOXES_AHEAD } from '../../platform/sandbox/limits.js';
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

/** How an executor is used. None of it changes a verdict. */
export interface ExecutorUse {
  keepControls?: boolean;
  /** It serves callers for as long as they come, so a case that the machine has failed is tried again. */
  isOnDemand?: boolean;
}

/** On demand, how long a fault of the machine answers for a case. */
const RETRY_MILLISECONDS = 5000;

export type GradeRequest = Pick<StagedPrediction, 'submission' | 'submissionHash'>;

/** Judges candidates, here or on workers. The logs that its results name are in the store. */
export interface Executor {
  /** How many candidates it is worth handing over at once. */
  width: number;
  /** Of this machine, if it runs here. */
  sandbox?: { version: string; overlay: boolean };
  control(spec: Case): Promise<ControlsResult>;
  /** Once `signal` has fired, the result may be unscored, or a MachineError. */
  grade(spec: Case, entry: GradeRequest, signal?: AbortSignal): Promise<GradedCandidate & { cached: boolean }>;
  close(): Promise<void>;
}

export function localExecutor(
  database: Database,
  sandbox: Sandbox,
  rules: GradingRules,
  jobs: number,
  { keepControls, isOnDemand }: ExecutorUse = {},
): Executor {
  // More than can run, so that our own work on it overlaps with the others' steps.
  const grader = new Grader(database, { ...rules, isOnDemand }, jobs + SANDBOXES_AHEAD);
  const validations = new Map<string, Promise<CaseValidation>>();
  const limit = pLimit({ concurrency: jobs, rejectOnClear: true });
  const validateAnew = async (spec: Case): Promise<CaseValidation> => {
    const options = { clean: rules.clean, keepControls };
    const validation = await limit(() => validateCase(spec, sandbox, database, 'reuse', options));
    if (isOnDemand && validation.fault?.blames === 'machine') {
      setTimeout(() => validations.delete(spec.file), RETRY_MILLISECONDS).unref();
    }
    return validation;
  };
  const validate = (spec: Case): Promise<CaseValidation> => remember(validations, spec.file, () => validateAnew(spec));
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
    async grade(spec, entry, signal) {
      const validation = validate(spec);
      const graded = await grader.grade(entry, await validation, signal);
      // The case is prepared and controlled anew for its next candidate.
      if (isStale(await validation, graded) && validations.get(spec.file) === validation) validations.delete(spec.file);
      return graded;
    },
    async close() {
      limit.clearQueue();
      await Promise.allSettled(validations.values());
    },
  };
}

function isStale(validation: CaseValidation, { evidence }: GradedCandidate): boolean {
  if (validation.fault || evidence.kind !== 'unscored' || evidence.reason === CANCELLED) return false;
  return evidence.reason === WITNESS_FAILED || !validation.prepared.project.isIntact();
}
