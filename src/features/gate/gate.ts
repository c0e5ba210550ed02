import { pattern } from '../../inputs/cases/fields.js';
import { InputError } from '../../lib/errors.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { noFindings } from './findings.js';
import { type Judgement, judgeCommits } from './judge-commits.js';
import { findCommits, findRepository, mayBeDirty } from './repository.js';
import type { GateResult } from './result.js';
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
  const repository = await findRepository(options.dir ?? '.');
  const commits = await findCommits(repository, base, options.head ?? 'HEAD');
  if (options.head === undefined && (await mayBeDirty(repository)))
    options.onWarning?.('only commits are judged, and the working tree seems to have uncommitted changes');
  const judgement = await withTemporaryFolder((scratch) => judgeCommits(repository, commits, scratch, options)).catch(
    (error): Judgement => decideByError(error),
  );
  const { outcome, reason, detail, advice, log, ...findings } = judgement;
  const branch = { base: commits.base, head: commits.head, folder: '.' };
  return { outcome, reason, detail, advice, ...branch, ...noFindings(), ...findings, log };
}
