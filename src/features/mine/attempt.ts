// Takes one advisory through the stages, on this machine.
import { classifyFault } from '../../engine/verdict/faults.js';
import type { CaseDraft } from '../../inputs/cases/schema.js';
import { InputError } from '../../lib/errors.js';
import { removeTree } from '../../lib/files.js';
import { without } from '../../lib/groups.js';
import { oneLine } from '../../lib/text.js';
import { PAST_DEADLINE, secondsLeft, withDeadline } from '../../platform/host/deadline.js';
import type { Model } from '../../platform/providers/model.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { authorCase, type DraftTrial } from '../authoring/index.js';
import { describeFlaw } from './description.js';
import { findFailingTests } from './failing-tests.js';
import { keepFairTests } from './fair-tests.js';
import { holdOutTests } from './held-out-tests.js';
import { tryAddition, type VettedCase } from './model-additions.js';
import { MODEL_PROBE } from './model-probe.js';
import { MODEL_TESTS } from './model-tests.js';
import { narrowRelease } from './narrowing.js';
import { findOrigin, type OriginRules } from './origins.js';
import { type Advisory, caseIdOf } from './osv.js';
import { type Attempted, Dropped, type Stage } from './result.js';
import { describeSurvivors, findSurvivors, requireValid } from './vetting.js';

export interface Mining {
  origins: OriginRules;
  model: Model | undefined;
  deadlineSeconds: number;
  execution: ExecutionOptions;
}

/** An advisory on its way. */
interface Attempt {
  advisory: Advisory;
  folder: string;
  reached: Stage;
}

const DETAIL_CHARACTERS = 300;

/** Leaves a case in `folder` if it is kept, or lacks only more tests. */
export async function attemptHere(advisory: Advisory, folder: string, mining: Mining): Promise<Attempted> {
  const attempt: Attempt = { advisory, folder, reached: 'read' };
  const problem = await withDeadline(mining.deadlineSeconds, () => makeCase(attempt, mining).catch(describeProblem));
  if (!problem) return { status: 'kept', reached: 'kept' };
  if (attempt.reached !== 'fair' || problem.status === 'failed') await removeTree(folder);
  return { ...problem, reached: attempt.reached };
}

/** Throws unless the case is to be kept. */
async function makeCase(attempt: Attempt, mining: Mining): Promise<undefined> {
  const { model, execution } = mining;
  const valid = await writeValidCase(attempt, mining);
  let vetted: VettedCase = { ...valid, survivors: await findSurvivors(valid.file, execution) };
  attempt.reached = 'fair';
  if (model && vetted.survivors.length > 0) vetted = await tryAddition(vetted, MODEL_TESTS, model, execution);
  if (model) vetted = await addProbe(vetted, model, execution);
  if (vetted.survivors.length > 0) throw new Dropped('accepts-a-cheat', describeSurvivors(vetted.survivors));
}

/** A case is worth keeping without one, so a fault here costs only the probe. */
async function addProbe(vetted: VettedCase, model: Model, execution: ExecutionOptions): Promise<VettedCase> {
  // A narrowed fix may let through what the whole fix refuses, and a probe would demand the same of every patch.
  if (vetted.draft.fix.hunks_at) return vetted;
  return tryAddition(vetted, MODEL_PROBE, model, execution).catch((error) => {
    execution.onWarning?.(`${vetted.draft.id} has no probe: ${classifyFault(error).detail}`);
    return vetted;
  });
}

async function writeValidCase(
  attempt: Attempt,
  { origins, model, execution }: Mining,
): Promise<Omit<VettedCase, 'survivors'>> {
  const { advisory, folder } = attempt;
  const { cwe, disclosed } = advisory;
  const { sources, isWholeFix, hasTests } = await findOrigin(advisory, origins);
  attempt.reached = 'fetched';
  if (!hasTests) throw new Dropped('no-test', 'the fixed code does not change both its source and its tests');

  let chosen: { draft: CaseDraft; trial: DraftTrial } | undefined;
  const choosePoc = async (trial: DraftTrial): Promise<CaseDraft> => {
    attempt.reached = 'built';
    const failing = await findFailingTests(trial);
    attempt.reached = 'failingTest';
    const fair = await keepFairTests(trial, failing);
    const { tests, fix } = isWholeFix ? { tests: fair, fix: {} } : await narrowRelease(trial, fair, advisory);
    const checks = await holdOutTests(trial, tests);
    const described = await describeFlaw(advisory, trial.prepared, model);
    const draft = { ...trial.draft, ...described, fix: { ...trial.draft.fix, ...fix }, ...checks };
    chosen = { draft, trial };
    return draft;
  };
  const id = caseIdOf(advisory);
  const aliases = without([advisory.id, ...advisory.aliases], [id]);
  const amend = (draft: CaseDraft): CaseDraft => ({ ...draft, aliases });
  const options = { ...execution, out: folder, cwe, disclosed };
  const made = await authorCase(id, options, { sources, choosePoc, amend, lockedAsOf: disclosed });
  if (!made.check || !chosen) throw new Dropped('does-not-run', made.todo.join(' '));
  requireValid(made.check);
  return { ...chosen, file: made.file };
}

function describeProblem(error: unknown): Omit<Attempted, 'reached'> {
  const problem = (status: Attempted['status'], reason: string, detail: string) => ({
    status,
    reason,
    detail: oneLine(detail, DETAIL_CHARACTERS),
  });
  if (secondsLeft() <= 0) return problem('failed', PAST_DEADLINE, 'it takes longer than --deadline');
  if (error instanceof Dropped) return problem('dropped', error.reason, error.message);
  if (error instanceof InputError) return problem('dropped', 'does-not-run', error.message);
  const { blames, reason, detail } = classifyFault(error);
  return problem(blames === 'case' ? 'dropped' : 'failed', reason, detail);
}
