import { sourcesWith } from '../../inputs/cases/sources/mirrors.js';
import { workInOrder } from '../../lib/pool.js';
import { modelNamed, requireApiKey } from '../../platform/providers/model.js';
import { type ExecutionOptions, resolveResources, startStage } from '../../runtime/executor/options.js';
import { openJournal } from './journal.js';
import { type Mining, mineAdvisory } from './mine-advisory.js';
import type { Advisory } from './osv.js';
import { readAdvisories } from './read-advisories.js';
import { countFunnel, type Funnel, type Mined } from './result.js';
import { type ScreeningOptions, screen } from './screening.js';

export interface MineOptions extends Omit<ExecutionOptions, 'only'>, ScreeningOptions {
  /** The suite's folder: a new one, or that of an earlier call, which then goes on. */
  out: string;
  /** A folder of clones, as OWNER/NAME or NAME, that stand in for the projects' repositories. */
  mirrors?: string;
  /** With `false`, git asks no host, and only the mirrors and the registries are used. */
  git?: boolean;
  /** The most source files that a project may have. The default is 1000. */
  maxFiles?: number;
  /** Seconds for one advisory. The default is 1800. */
  deadline?: number;
  /** PROVIDER/NAME. It writes more tests for a case that accepts a cheat. */
  model?: string;
  /** Where the model is served. */
  baseUrl?: string;
  /** Called for each advisory, as soon as it is decided. */
  onResult?: (result: Mined) => void;
}

const DEFAULT_DEADLINE_SECONDS = 1800;
const DEFAULT_MAX_FILES = 1000;

/**
 * Makes cases from OSV advisories, and keeps those that pass their controls and their audit.
 *
 * @example
 * const { kept } = await mine(['all.zip'], { out: 'suite', disclosedAfter: '2025-01-01', limit: 20 });
 */
export async function mine(advisories: readonly string[], options: MineOptions): Promise<Funnel> {
  const { out, store, limits, toolchain, onWarning, git = true, deadline = DEFAULT_DEADLINE_SECONDS } = options;
  const { jobs } = resolveResources(options);
  const model = options.model === undefined ? undefined : modelNamed(options.model, options.baseUrl);
  if (model) requireApiKey(model);
  const mining: Mining = {
    suite: out,
    origins: {
      sourceAt: sourcesWith(options.mirrors),
      asksHosts: git,
      maxFiles: options.maxFiles ?? DEFAULT_MAX_FILES,
    },
    model,
    deadlineSeconds: deadline,
    execution: { store, limits, toolchain, onWarning, jobs: 1 },
  };
  const screened = screen(await readAdvisories(advisories), options);
  const journal = openJournal(out);

  const decide = async (advisory: Advisory): Promise<Mined> => {
    const earlier = journal.decided.get(advisory.id);
    if (earlier) return earlier;
    const result = await mineAdvisory(advisory, mining);
    journal.record(result);
    return result;
  };
  const results: Mined[] = [];
  const advance = startStage('advisories', screened.length, options);
  const work = async (entry: Advisory | Mined): Promise<void> => {
    const result = 'status' in entry ? entry : await decide(entry);
    results.push(result);
    options.onResult?.(result);
    advance();
  };
  await workInOrder(screened, jobs, work, () => undefined);
  return countFunnel(results);
}
