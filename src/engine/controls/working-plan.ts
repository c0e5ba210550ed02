import type { PlanProblem, TestPlan } from '../../languages/test-runner.js';
import { matchesMissingName } from '../../languages/test-runners.js';
import { countWhere } from '../../lib/groups.js';
import { type Built, withBuilt } from '../phases/build.js';
import type { Observation } from '../phases/observation.js';
import { NO_PATCH, type PreparedCase } from '../prepare/prepared-case.js';
import { FIRST_RUN_SECONDS } from './controls.js';

/** A plan, tried on the unpatched project. */
export interface PlanTrial {
  plan: TestPlan;
  /** The problems that led from the first plan to this one. */
  problems: PlanProblem[];
  prepared: PreparedCase;
  built: Built;
  /** Of all the project's tests. Undefined if it did not build, or has none. */
  run: Observation | undefined;
}

type Candidate = Pick<PlanTrial, 'plan' | 'problems'>;

const MOST_PLANS = 5;

/**
 * Follows a plan's fallbacks until one works, and lends `use` its build. If none works fully, that is the one under
 * which most tests pass, or else the one whose failure says most.
 */
export async function withWorkingPlan<T>(
  first: TestPlan,
  prepare: (plan: TestPlan) => Promise<PreparedCase>,
  use: (trial: PlanTrial) => Promise<T>,
): Promise<T> {
  let best: Candidate & { passes: number } = { plan: first, problems: [], passes: Number.NEGATIVE_INFINITY };
  let candidate: Candidate | undefined = best;
  while (candidate) {
    const outcome: { value: T } | { next: Candidate | undefined } = await tryPlan(candidate, prepare, async (trial) => {
      const { plan, problems, run } = trial;
      const problem = findProblem(trial);
      const passes = countPasses(run);
      const isBest = passes > best.passes || (problem === undefined && passes === best.passes);
      if (isBest) best = { plan, problems, passes };
      const fallback = problem && problems.length + 1 < MOST_PLANS && plan.fallback?.(problem);
      if (fallback) return { next: { plan: fallback, problems: [...problems, problem] } };
      return isBest ? { value: await use(trial) } : { next: undefined };
    });
    if ('value' in outcome) return outcome.value;
    candidate = outcome.next;
  }
  return tryPlan(best, prepare, use);
}

/** The plan that these problems lead to. */
export function followFallbacks(first: TestPlan, problems: readonly PlanProblem[]): TestPlan {
  return problems.reduce((plan, problem) => plan.fallback?.(problem) ?? plan, first);
}

/** Whether some tests could not be loaded or compiled. */
export function lacksAModule({ status, log }: Observation): boolean {
  return status !== 0 && (matchesMissingName('notFound', log) || matchesMissingName('unbuilt', log));
}

async function tryPlan<T>(
  { plan, problems }: Candidate,
  prepare: (plan: TestPlan) => Promise<PreparedCase>,
  use: (trial: PlanTrial) => Promise<T>,
): Promise<T> {
  const prepared = await prepare(plan);
  const check = prepared.checks.find(({ name }) => name === 'regression');
  return withBuilt(prepared, NO_PATCH, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) => {
    const run = check && isBuilt(built) ? await built.run(check, check.timeout ?? FIRST_RUN_SECONDS) : undefined;
    return use({ plan, problems, prepared, built, run });
  });
}

function findProblem({ built, run }: PlanTrial): PlanProblem | undefined {
  if (!isBuilt(built)) return 'unbuilt';
  if (!run) return undefined;
  if (![...run.tests.values()].includes('pass')) return 'none-pass';
  return lacksAModule(run) ? 'lacks-a-module' : undefined;
}

/** Tests that miss a module say no more than the build that failed to make it. Tests that fail otherwise say more. */
function countPasses(run: Observation | undefined): number {
  if (!run) return -1;
  const passes = countWhere(run.tests.values(), (status) => status === 'pass');
  return passes === 0 && lacksAModule(run) ? -1 : passes;
}

function isBuilt({ result }: Built): boolean {
  return result === undefined || result.status === 0;
}
