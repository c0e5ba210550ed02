import { join } from 'node:path';
import { classifyFault } from '../../engine/verdict/faults.js';
import { pattern } from '../../inputs/cases/fields.js';
import { languageOfPath } from '../../languages/index.js';
import { UnavailablePackage } from '../../languages/package-manager.js';
import { changedTree, folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { prepareBase } from './base-case.js';
import { changesUnder, readBranch } from './branch.js';
import { type GateFindings, judgeBranch } from './decide.js';
import { detectProjectKind, isSameKind, projectPrefix } from './project-kind.js';
import { type Commits, findCommits, findRepository, mayBeDirty, type Repository } from './repository.js';
import { type Decision, decision, type GateResult, undecided } from './result.js';
import { readSettings, SETTINGS_FILE } from './settings.js';

export interface GateOptions extends Pick<ExecutionOptions, 'jobs' | 'limits' | 'onWarning'> {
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
  const found: GateFindings = {
    base: commits.base,
    head: commits.head,
    folder: '.',
    phases: { build: 'not-run', poc: 'not-run', regression: 'not-run' },
    evidence: [],
    failed: [],
    accepted: [],
    required: 0,
    hunks: [],
    flags: [],
    notes: [],
  };
  const decided = await withTemporaryFolder((scratch) => decide(repository, commits, scratch, options, found)).catch(
    (error) =>
      error instanceof UnavailablePackage ? decision('bad-dependency', error.message) : undecided(classifyFault(error)),
  );
  const { log, ...verdict } = decided;
  return { ...verdict, ...found, log };
}

async function decide(
  repository: Repository,
  commits: Commits,
  scratch: string,
  options: GateOptions,
  found: GateFindings,
): Promise<Decision> {
  const { jobs, limits } = resolveResources(options);
  const branch = await readBranch(repository, commits, scratch);
  const whole = folderTree(branch.folder);
  const prefix = projectPrefix(whole, repository.prefix, branch.changes);
  const folder = join(branch.folder, prefix);
  const changes = changesUnder(branch.changes, prefix);
  found.folder = prefix.slice(0, -1) || '.';
  if (prefix !== '' && whole.read(found.folder) !== 'directory')
    throw new InputError(`the base has no folder ${found.folder}`);
  if (branch.conflicts.length > 0)
    return decision('conflict', `the branch conflicts with the base in ${branch.conflicts.slice(0, 5).join(', ')}`);
  if (changes.length === 0) return decision('no-patch', `the branch changes nothing in ${prefix || 'the repository'}`);

  const settings = await readSettings(folder, `${commits.base.slice(0, 12)}:${prefix}${SETTINGS_FILE}`);
  const base = folderTree(folder);
  const kind = detectProjectKind(
    base,
    changes.map(({ path }) => path),
    settings,
  );
  if (!kind) {
    const detail = `${found.folder} is no npm, pytest, Go, Cargo, Maven or CMake project, and has no Makefile with a test target`;
    return undecided({ reason: 'unknown-project', detail, log: '' });
  }
  found.runner = kind.testPlan.name;
  const unseen = branch.changes.filter(({ path }) => {
    const language = languageOfPath(path);
    return language && !(path.startsWith(prefix) && isSameKind(language, kind.language));
  });
  if (unseen.length > 0)
    found.notes.push(
      `These tests may not reach the changes in another folder or language: ${unseen
        .slice(0, 5)
        .map(({ path }) => path)
        .join(', ')}.`,
    );

  const plan = { ...kind, folder, settings, trees: { base, head: changedTree(base, changes) } };
  const prepared = await prepareBase(plan, await openSandbox(limits, { repository }), found.notes);
  const { poc: command, pocExpect: expect, accept = [] } = options;
  const reproduction = command === undefined ? undefined : { command, expect, folder: join(repository.root, prefix) };
  return judgeBranch(prepared, { plan, changes, reproduction, accept: [...settings.accept, ...accept], jobs }, found);
}
