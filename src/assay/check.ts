import { selectCases } from '../cases/filter.js';
import type { Case } from '../cases/schema.js';
import { loadSuite } from '../cases/suite.js';
import { workInOrder } from '../queue/pool.js';
import { Sandbox } from '../sandbox/sandbox.js';
import type { CaseConditions } from '../store/case-records.js';
import { Database, DEFAULT_STORE } from '../store/database.js';
import { type ExecutionOptions, resolveResources, startStage } from './options.js';
import { conditionsOf, establish } from './standing.js';

export type CaseCheck = { case: string; language: string; seconds: number } & (
  | ({ status: 'valid'; digest: string } & CaseConditions)
  | {
      /** `invalid` is the case's fault and `unchecked` the machine's. A case is `skipped` for a missing toolchain. */
      status: 'invalid' | 'unchecked' | 'skipped';
      reason: string;
      detail: string;
      log: string;
    }
);

export interface CheckOptions extends ExecutionOptions {
  /** Called for each case, in the suite's order. */
  onResult?: (result: CaseCheck) => void;
}

/**
 * Runs each case's controls afresh: its checks, repeatedly, on the untouched source and on the reference fix.
 *
 * @example
 * const broken = (await check('bundled')).filter(({ status }) => status === 'invalid');
 */
export async function check(suite: string, options: CheckOptions = {}): Promise<CaseCheck[]> {
  const { jobs, limits } = resolveResources(options);
  const everyCase = await loadSuite(suite);
  const cases = selectCases(everyCase, options.only);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const sandbox = await Sandbox.open(limits, [database.folder, ...everyCase.map(({ folder }) => folder)]);
    const advance = startStage('controls', cases.length, options);
    const results: CaseCheck[] = [];
    const work = (spec: Case): Promise<CaseCheck> => checkCase(spec, sandbox, database).finally(advance);
    await workInOrder(cases, jobs, work, (result) => {
      results.push(result);
      options.onResult?.(result);
    });
    return results;
  } finally {
    database.close();
  }
}

async function checkCase(spec: Case, sandbox: Sandbox, database: Database): Promise<CaseCheck> {
  const started = performance.now();
  const standing = await establish(spec, sandbox, database, 'ignore');
  const named = { case: spec.id, language: spec.language };
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  if (!standing.fault) {
    return { ...named, status: 'valid', seconds, digest: standing.subject.digest, ...conditionsOf(standing) };
  }
  const { blames, ...fault } = standing.fault;
  const ofMachine = fault.reason === 'toolchain-missing' ? 'skipped' : 'unchecked';
  return { ...named, status: blames === 'case' ? 'invalid' : ofMachine, seconds, ...fault };
}
