import { GRADER_VERSION } from '../../engine/verdict/evidence.js';
import type { Case } from '../../inputs/cases/schema.js';
import { lastingName } from '../../inputs/cases/suite.js';
import { VERSION } from '../../lib/installation.js';
import { FIXED_ENVIRONMENT } from '../../platform/sandbox/environment.js';
import type { Database } from '../../store/database.js';
import type { RunSettings } from '../../store/runs.js';
import { type Executor, type GradingRules, localExecutor } from './executor.js';
import { openSandbox } from './open-sandbox.js';
import { type ExecutionOptions, resolveResources } from './options.js';

export interface GradingOptions extends ExecutionOptions {
  /** Refuse a patch that needs any repair of its packaging. */
  strict?: boolean;
  /** Run every phase, whatever fails. */
  allPhases?: boolean;
  /** Rebuild from nothing, with no compiler cache. */
  clean?: boolean;
  /** Keep passed controls in this machine's cache, and use those that are kept there, whatever the store. */
  keepControls?: boolean;
  /** Run on the workers of this Redis or Valkey server. `jobs` is then how many candidates are out at once. */
  queue?: string;
  /** How long to wait while no worker takes a case. The default is 600. */
  queueWaitSeconds?: number;
}

const OUT_AT_ONCE = 256;

/** On this machine or on workers, as the options say. */
export async function openExecutor(
  database: Database,
  everyCase: readonly Case[],
  options: GradingOptions & { isOnDemand?: boolean },
): Promise<Executor> {
  const { queue, queueWaitSeconds: waitSeconds = 600, keepControls, isOnDemand, onWarning } = options;
  const { jobs, limits } = resolveResources(options);
  const rules = resolveRules(options);
  const use = { keepControls, isOnDemand };
  if (queue === undefined) {
    const sandbox = await openSandbox(limits, { store: database, cases: everyCase });
    return localExecutor(database, sandbox.sharing(jobs), rules, jobs, use);
  }
  const { remoteExecutor } = await import('./remote-executor.js');
  const width = options.jobs ?? OUT_AT_ONCE;
  return remoteExecutor(database, queue, { rules, limits, width, use, waitSeconds, onWarning });
}

export function describeRun(suite: string, { sandbox }: Executor, options: GradingOptions): RunSettings {
  return {
    version: VERSION,
    graderVersion: GRADER_VERSION,
    sandbox,
    suite: lastingName(suite),
    ...resolveRules(options),
    ...(options.toolchain === 'host' && { toolchain: options.toolchain }),
    ...resolveResources(options),
    environment: FIXED_ENVIRONMENT,
  };
}

function resolveRules({ strict = false, allPhases = false, clean = false }: GradingOptions): GradingRules {
  return { strict, allPhases, clean };
}
