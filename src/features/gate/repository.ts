import { realpathSync } from 'node:fs';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { runGit } from '../../platform/fetch/git.js';
import { lastLines } from '../../platform/host/programs.js';

export interface Repository {
  root: string;
  /** The folder that we were started in, from the root. Empty, or ending in a slash. */
  prefix: string;
}

export interface Commits {
  base: string;
  head: string;
  /** Where the branch left the base. */
  fork: string;
}

const DEEPEN = 'This clone is shallow: fetch more history (git fetch --unshallow; in GitHub Actions, fetch-depth: 0).';

/** Nothing here writes to the repository. */
export async function findRepository(folder: string): Promise<Repository> {
  if (!lstatIfThere(`${folder}/.`)?.isDirectory()) throw new InputError('is not a folder', { file: folder });
  const { ok, stdout, stderr } = await runGit(['rev-parse', '--show-toplevel', '--show-prefix'], realpathSync(folder));
  if (!ok) throw new InputError(`the gate runs in a git repository: ${lastLines(stderr, 6)}`);
  const [root = '', prefix = ''] = stdout.split('\n');
  return { root, prefix };
}

export async function findCommits({ root }: Repository, baseName: string, headName: string): Promise<Commits> {
  const ask = async (...args: string[]): Promise<string> => {
    const { ok, stdout } = await runGit(args, root);
    return ok ? stdout.trim() : '';
  };
  const hashOf = (name: string): Promise<string> =>
    ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
  const isShallow = (await ask('rev-parse', '--is-shallow-repository')) === 'true';
  const resolved = async (flag: string, name: string): Promise<string> => {
    const hash = await hashOf(name);
    if (hash) return hash;
    let advice = isShallow ? DEEPEN : 'Fetch it first.';
    if (await hashOf(`origin/${name}`)) advice = `Did you mean origin/${name}?`;
    throw new InputError(`--${flag}: this repository has no commit ${name}. ${advice}`);
  };
  const base = await resolved('base', baseName);
  const head = await resolved('head', headName);
  const fork = await ask('merge-base', base, head);
  if (!fork) throw new InputError(`${baseName} and ${headName} share no history.${isShallow ? ` ${DEEPEN}` : ''}`);
  if (fork === head)
    throw new InputError(
      `${headName} has no commit that ${baseName} lacks. Commit the fix on a branch, or name it with --head.`,
    );
  return { base, head, fork };
}

/** By dates and sizes alone: comparing contents would run the filters that a checked-out branch names. */
export async function mayBeDirty({ root }: Repository): Promise<boolean> {
  const lists = await Promise.all([
    runGit(['diff-files', '--name-only', '--ignore-submodules'], root),
    runGit(['diff-index', '--cached', '--name-only', 'HEAD', '--'], root),
    runGit(['ls-files', '--others', '--exclude-standard', '--directory', '--no-empty-directory'], root),
  ]);
  return lists.some(({ stdout }) => stdout !== '');
}
