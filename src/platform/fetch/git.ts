import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MachineError } from '../../lib/errors.js';
import { withTemporaryFolder } from '../host/cache.js';
import { lastLines, requireProgram, runOnHost } from '../host/programs.js';

const MAX_SUBMODULE_DEPTH = 4;

// The files must be the commit's own bytes, and nothing that a repository names may run.
const PLAIN = [
  'core.hooksPath=/dev/null',
  'core.autocrlf=false',
  'core.symlinks=true',
  'core.fsmonitor=false',
  'protocol.ext.allow=never',
].flatMap((setting) => ['-c', setting]);
const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding\n';

/** An address as it is, and a folder as an absolute path. */
export function repositoryAt(address: string, from: string): string {
  return isAddress(address) ? address : resolve(from, address);
}

export function isAddress(repository: string): boolean {
  return /^[\w+]+:\/\/|^[\w.-]+@[\w.-]+:/.test(repository);
}

/** The user's own git, so that their logins and mirrors work. It ignores a repository that our caller is a hook of. */
export function runGit(args: readonly string[], cwd: string): ReturnType<typeof runOnHost> {
  requireProgram('git', 'git sources');
  const env = {
    GIT_TERMINAL_PROMPT: '0',
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_OPTIONAL_LOCKS: '0',
  };
  return runOnHost('git', [...PLAIN, ...args], { cwd, env });
}

interface ExportRules {
  /** `checked-out` fetches from no address that the commit names, for a commit of a stranger's. */
  submodules?: 'any' | 'checked-out';
  depth?: number;
}

/** Makes `target` the files of a commit, with its submodules and without history. `commit` may end in `^`. Returns its hash. */
export function exportCommit(
  repository: string,
  commit: string,
  target: string,
  { submodules = 'any', depth = 0 }: ExportRules = {},
): Promise<string> {
  return withTemporaryFolder(async (folder) => {
    const git = async (...args: string[]): Promise<string> => {
      const { ok, stdout, stderr } = await runGit(args, folder);
      if (ok) return stdout;
      throw new MachineError('fetch-failed', `git cannot get ${commit} from ${repository}: ${lastLines(stderr, 2)}`);
    };
    await git('init', '--quiet', '--template=');
    const shallow = await runGit(
      ['fetch', '--quiet', '--depth=2', '--', repository, commit.replace(/\^$/, '')],
      folder,
    );
    // Not every server gives out a commit by its hash, and none by a short one.
    if (!shallow.ok) await git('fetch', '--quiet', '--update-shallow', '--', repository, '+refs/*:refs/fetched/*');
    const isName = shallow.ok && !/^[0-9a-f]{40}\^?$/.test(commit);
    const wanted = isName ? `FETCH_HEAD${commit.endsWith('^') ? '^' : ''}` : commit;
    const hash = (await git('rev-parse', '--verify', '--end-of-options', `${wanted}^{commit}`)).trim();

    mkdirSync(join(folder, '.git/info'), { recursive: true });
    writeFileSync(join(folder, '.git/info/attributes'), NO_CONVERSION);
    mkdirSync(target, { recursive: true });
    await git('read-tree', hash);
    await git(`--work-tree=${target}`, 'checkout-index', '--all', '--force');
    for (const [, pinned = '', path = ''] of (await git('ls-files', '--stage', '-z')).matchAll(
      /(?:^|\0)160000 (\w+) \d\t([^\0]+)/g,
    )) {
      if (submodules === 'checked-out' && !existsSync(join(repository, path, '.git')))
        throw new MachineError(
          'submodule-missing',
          `the submodule ${path} is not checked out; run git submodule update --init --recursive`,
        );
      const settings = await runGit(['config', '--blob', `${hash}:.gitmodules`, '--list'], folder);
      const address = submoduleAddress(settings.stdout, path, repository);
      if (!address || depth >= MAX_SUBMODULE_DEPTH)
        throw new MachineError('fetch-failed', `the submodule ${path} of ${repository} has no usable address`);
      await exportCommit(address, pinned, join(target, path), { submodules, depth: depth + 1 });
    }
    return hash;
  });
}

function submoduleAddress(settings: string, path: string, parent: string): string | undefined {
  const isLocal = parent.startsWith('/');
  // A local clone's own copy needs no network.
  if (isLocal && existsSync(join(parent, path, '.git'))) return join(parent, path);
  const lines = settings.split('\n');
  const name = lines.find((line) => line.endsWith(`.path=${path}`))?.slice(0, -`.path=${path}`.length);
  const address = lines.find((line) => line.startsWith(`${name}.url=`))?.slice(`${name}.url=`.length);
  if (address === undefined) return undefined;
  if (/^\.\.?\//.test(address))
    return isLocal ? resolve(parent, address) : URL.canParse(parent) ? new URL(address, `${parent}/`).href : undefined;
  // A remote repository may not point at this machine's folders.
  return isLocal || /^(https?|ssh|git):\/\/|^[\w.-]+@[\w.-]+:/.test(address) ? address : undefined;
}
