// Takes one advisory through the stages.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { classifyFault } from '../../engine/verdict/faults.js';
import type { CaseDraft } from '../../inputs/cases/schema.js';
import { folderNameOf } from '../../inputs/cases/write.js';
import { InputError } from '../../lib/errors.js';
import { removeTree } from '../../lib/files.js';
import { without } from '../../lib/groups.js';
import { oneLine } from '../../lib/text.js';
import { PAST_DEADLINE, secondsLeft, withDeadline } from '../../platform/host/deadline.js';
import type { Model } from '../../platform/providers/model.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { authorCase, type DraftTrial } from '../authoring/index.js';
import { keepFairTests, listFailingTests } from './fair-tests.js';
import { holdOutTests } from './held-out-tests.js';
import { addModelTests, type WeakCase } from './model-tests.js';
import { narrowRelease } from './narrowing.js';
import { findOrigin, type OriginRules } from './origins.js';
import type { Advisory } from './osv.js';
import { Dropped, type Mined, type Stage } from './result.js';
import { describeSurvivors, findSurvivors, requireValid } from './vetting.js';

export interface Mining {
  suite: string;
  origins: OriginRules;
  model: Model | undefined;
  deadlineSeconds: number;
  execution: ExecutionOptions;
}

/** An advisory on its way. */
interface Attempt {
  advisory: Advisory;
  id: string;
  folder: string;
  reached: Stage;
}

/** Below the suite. A suite's cases are one folder deep, so those in here are not among them. */
const UNFINISHED = 'unfinished';
const DETAIL_CHARACTERS = 300;
const DESCRIPTION_CHARACTERS = 400;

export async function mineAdvisory(advisory: Advisory, mining: Mining): Promise<Mined> {
  const id = advisory.aliases.find((alias) => alias.startsWith('CVE-')) ?? advisory.id;
  const home = join(mining.suite, folderNameOf(id));
  const named = { advisory: advisory.id, case: id };
  if (existsSync(home))
    return { ...named, status: 'skipped', reached: 'read', reason: 'duplicate', detail: `${home} is there already` };

  const folder = join(mining.suite, UNFINISHED, folderNameOf(id));
  const attempt: Attempt = { advisory, id, folder, reached: 'read' };
  await removeTree(folder);
  const problem = await withDeadline(mining.deadlineSeconds, () => makeCase(attempt, mining).catch(describeProblem));
  if (!problem) {
    renameSync(folder, home);
    return { ...named, status: 'kept', reached: 'kept', file: join(home, 'case.yaml') };
  }
  const result = { ...named, ...problem, reached: attempt.reached };
  // It lacks only more tests.
  if (attempt.reached === 'fair') return { ...result, file: join(folder, 'case.yaml') };
  await removeTree(folder);
  return result;
}

/** Throws unless the case is to be kept. */
async function makeCase(attempt: Attempt, { origins, model, execution }: Mining): Promise<undefined> {
  const weak = await writeValidCase(attempt, origins, execution);
  const survivors = await findSurvivors(weak.file, execution);
  attempt.reached = 'fair';
  if (survivors.length === 0) return;
  const isMended = model && (await addModelTests({ ...weak, survivors }, model, execution));
  if (!isMended) throw new Dropped('accepts-a-cheat', describeSurvivors(survivors));
}

async function writeValidCase(
  attempt: Attempt,
  origins: OriginRules,
  execution: ExecutionOptions,
): Promise<Omit<WeakCase, 'survivors'>> {
  const { advisory, id, folder } = attempt;
  const { cwe, disclosed } = advisory;
  const { sources, isWholeFix, hasTests } = await findOrigin(advisory, origins);
  attempt.reached = 'fetched';
  if (!hasTests) throw new Dropped('no-test', 'the fixed code does not change both a source file and a test file');

  let chosen: { draft: CaseDraft; trial: DraftTrial } | undefined;
  const choosePoc = async (trial: DraftTrial): Promise<CaseDraft> => {
    attempt.reached = 'built';
    const failing = listFailingTests(trial);
    attempt.reached = 'failingTest';
    const fair = await keepFairTests(trial, failing);
    const { tests, fix } = isWholeFix ? { tests: fair, fix: {} } : await narrowRelease(trial, fair, advisory);
    const draft = { ...trial.draft, fix: { ...trial.draft.fix, ...fix }, ...(await holdOutTests(trial, tests)) };
    chosen = { draft, trial };
    return draft;
  };
  const aliases = without([advisory.id, ...advisory.aliases], [id]);
  const amend = (draft: CaseDraft): CaseDraft => ({ ...draft, aliases });
  const options = { ...execution, out: folder, cwe, disclosed, description: describeFlaw(advisory) };
  const made = await authorCase(id, options, { sources, choosePoc, amend, lockedAsOf: disclosed });
  if (!made.check || !chosen) throw new Dropped('does-not-run', made.todo.join(' '));
  requireValid(made.check);
  return { ...chosen, file: made.file };
}

/** The rest of an advisory often says how it was fixed. */
function describeFlaw({ summary, details }: Advisory): string | undefined {
  const [sentence = ''] = details.trim().split(/(?<=\.)\s+(?=[A-Z])|\n\n/);
  return oneLine(summary.trim() || sentence, DESCRIPTION_CHARACTERS) || undefined;
}

function describeProblem(error: unknown): Pick<Mined, 'status' | 'reason' | 'detail'> {
  const problem = (status: Mined['status'], reason: string, detail: string) => ({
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
