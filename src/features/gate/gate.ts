import { pattern } from '../../inputs/cases/fields.js';
import { InputError } from '../../lib/errors.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { PAST_DEADLINE, secondsLeft, withDeadline } from '../../platform/host/deadline.js';
import { modelNamed, requireApiKey } from '../../platform/providers/model.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { noFindings } from './findings.js';
import { type GateRun, type Judgement, judgeCommits } from './judge-commits.js';
import { type EnterPhase, type GatePhase, PHASES } from './phases.js';
import { type Commits, findCommits, findRepository, mayBeDirty } from './repository.js';
import { type GateResult, isPass, undecided } from './result.js';
import { decideByError } from './verdict.js';

export interface GateOptions extends Pick<ExecutionOptions, 'jobs' | 'limits' | 'toolchain' | 'onWarning'> {
  /** The default is `HEAD`. */
  head?: string;
  /** A folder of the repository. The default is the current one. */
  dir?: string;
  /** A command that fails while the flaw is there. It takes the place of the branch's tests. */
  poc?: string;
  /** A regular expression that its output must match. */
  pocExpect?: string;
  /** Tests of the base that the maintainer allows to fail. `*` stands for any text. */
  accept?: readonly string[];
  /** Passes a branch that breaks none of the base's tests, even if nothing shows a fix. */
  breaksNothing?: boolean;
  /** Drafts a test for a branch that has none which shows the fix, as in `openai/NAME`. */
  model?: string;
  /** Where the model is served. */
  baseUrl?: string;
  /** Seconds after which the gate gives up, with `unscored`. */
  deadline?: number;
  /** Called when a phase starts. */
  onPhase?: (start: { phase: string; description: string }) => void;
  /** Called as soon as the verdict is known, before `hunks` and `probe` are. */
  onVerdict?: (result: GateResult) => void | Promise<void>;
}

/**
 * Says whether a branch is shown to fix something, and breaks nothing. It changes nothing in the repository.
 *
 * @example
 * const { outcome, advice } = await gate('origin/main');
 */
export async function gate(base: string, options: GateOptions = {}): Promise<GateResult> {
  if (options.poc?.trim() === '') throw new InputError('--poc is empty');
  if (options.pocExpect !== undefined && (options.poc === undefined || !pattern.safeParse(options.pocExpect).success))
    throw new InputError('--poc-expect must be a regular expression, and needs --poc');
  if (options.deadline !== undefined && !(options.deadline > 0)) throw new InputError('--deadline must be above 0');
  const model = options.model === undefined ? undefined : modelNamed(options.model, options.baseUrl);
  if (model) requireApiKey(model);
  resolveResources(options);
  const repository = await findRepository(options.dir ?? '.');
  const commits = await findCommits(repository, base, options.head ?? 'HEAD');
  if (options.head === undefined && (await mayBeDirty(repository)))
    options.onWarning?.('only commits are judged, and the working tree seems to have uncommitted changes');
  const work = (scratch: string): Promise<GateResult> => gateCommits({ repository, commits, scratch, options, model });
  try {
    return await withDeadline(options.deadline ?? Number.POSITIVE_INFINITY, () => withTemporaryFolder(work));
  } catch (error) {
    const result = toResult(decideByError(error), commits);
    await options.onVerdict?.(result);
    return result;
  }
}

async function gateCommits(run: Omit<GateRun, 'enter'>): Promise<GateResult> {
  const { options, commits } = run;
  let current: GatePhase = 'reading';
  const enter: EnterPhase = (phase) => {
    current = phase;
    options.onPhase?.({ phase, description: PHASES[phase] });
  };
  const { findExtras, ...judgement } = await judgeCommits({ ...run, enter }).catch(
    (error): Judgement => decideByError(error),
  );
  // Whatever an interrupted step was taken for, it was the deadline's doing.
  const isLate = secondsLeft() <= 0 && !isPass(judgement);
  const detail = `the deadline of ${options.deadline} s passed while ${PHASES[current]}`;
  const late = isLate && { ...undecided({ reason: PAST_DEADLINE, detail, log: '' }), excerpt: undefined, failed: [] };
  const verdict = toResult({ ...judgement, ...late }, commits);
  await options.onVerdict?.(verdict);
  if (!findExtras) return verdict;
  const extras = await findExtras();
  return { ...verdict, ...extras, notes: [...verdict.notes, ...extras.notes] };
}

function toResult({ outcome, reason, detail, advice, log, ...findings }: Judgement, commits: Commits): GateResult {
  const branch = { base: commits.base, head: commits.head, folder: '.' };
  return { outcome, reason, detail, advice, ...branch, ...noFindings(), ...findings, log };
}
