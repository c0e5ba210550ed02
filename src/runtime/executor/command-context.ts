import { selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { workInOrder } from '../../lib/pool.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { openSandbox } from './open-sandbox.js';
import { type ExecutionOptions, type Progress, resolveResources, startStage } from './options.js';
import { withChosenToolchain } from './toolchain-choice.js';

export interface CommandContext {
  database: Database;
  /** It hides the store and every case of the suite. */
  sandbox: Sandbox;
  /** How many sandboxes one case may use at once. */
  jobsPerCase: number;
}

/** Works on each selected case of a suite, and gives the results in the suite's order. */
export async function forEachCase<Result>(
  suite: string,
  stage: Progress['stage'],
  options: ExecutionOptions & { onResult?: (result: Result) => void },
  work: (spec: Case, context: CommandContext) => Promise<Result>,
): Promise<Result[]> {
  const { jobs, limits } = resolveResources(options);
  const everyCase = await loadSuite(suite);
  const cases = withChosenToolchain(selectCases(everyCase, options.only), options);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const sandbox = await openSandbox(limits, { store: database, cases: everyCase });
    const context = { database, sandbox, jobsPerCase: Math.max(1, Math.floor(jobs / cases.length)) };
    const results = [] as Result[];
    const advance = startStage(stage, cases.length, options);
    await workInOrder(
      cases,
      jobs,
      (spec) => work(spec, context).finally(advance),
      (result) => {
        results.push(result);
        options.onResult?.(result);
      },
    );
    return results;
  } finally {
    database.close();
  }
}
