import pLimit from 'p-limit';
import type { Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { renderDiff } from '../../lib/diff/index.js';
import { remember } from '../../lib/memo.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { Assayed } from '../../store/candidate-records.js';
import type { CaseConditions } from '../../store/case-records.js';
import type { Database } from '../../store/database.js';
import type { Entry } from '../../store/staged-predictions.js';
import { conditionsOf, establish, type Standing } from './case-validation.js';
import { Assayer } from './grader.js';

export interface Rules {
  strict: boolean;
  allPhases: boolean;
  clean: boolean;
}

/** What a case's controls showed. */
export interface Checked {
  known?: { digest: string; conditions?: CaseConditions; referenceDiff: string };
  fault?: Fault;
}

export type Handed = Pick<Entry, 'submission' | 'submissionHash'>;

/** Judges candidates, here or on workers. The logs that its results name are in the store. */
export interface Executor {
  /** How many candidates it is worth handing over at once. */
  width: number;
  /** Of this machine, if it runs here. */
  sandbox?: { version: string; overlay: boolean };
  control(spec: Case): Promise<Checked>;
  assay(spec: Case, entry: Handed): Promise<Assayed & { cached: boolean }>;
  close(): Promise<void>;
}

export function localExecutor(database: Database, sandbox: Sandbox, rules: Rules, jobs: number): Executor {
  const assayer = new Assayer(database, rules);
  const [standings, inTurn] = [
    new Map<string, Promise<Standing>>(),
    pLimit({ concurrency: jobs, rejectOnClear: true }),
  ];
  const standingOf = (spec: Case): Promise<Standing> =>
    remember(standings, spec.file, () => inTurn(() => establish(spec, sandbox, database, 'reuse', rules.clean)));
  const { version, overlay } = sandbox.features;
  return {
    // One more than can run, so that our own work on it overlaps with the others' steps.
    width: jobs + 1,
    sandbox: { version, overlay },
    async control(spec) {
      const standing = await standingOf(spec);
      const { subject, fault } = standing;
      const conditions = standing.fault ? undefined : conditionsOf(standing);
      return {
        fault,
        known: subject && { digest: subject.digest, conditions, referenceDiff: renderDiff(subject.reference.changes) },
      };
    },
    assay: async (spec, entry) => assayer.assay(entry, await standingOf(spec)),
    async close() {
      inTurn.clearQueue();
      await Promise.allSettled(standings.values());
    },
  };
}
