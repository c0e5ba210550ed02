import { relative, resolve } from 'node:path';
import { fetchSource } from '../../inputs/cases/sources/index.js';
import type { Source } from '../../inputs/cases/sources/schema.js';
import { REGISTRIES, REGISTRY_NAMES } from '../../languages/registries.js';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { exportCommit, repositoryAt, runGit } from '../../platform/fetch/git.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';

/** Either `commit` with `repository`, or `from` and `to`. */
export interface CaseOrigin {
  /** An address or a folder. The default is the current folder. */
  repository?: string;
  /** The commit that fixes the flaw. Its parent is the vulnerable code. */
  commit?: string;
  /** The vulnerable and the fixed release, such as `npm:minimist@1.2.5`. */
  from?: string;
  to?: string;
}

/** The vulnerable and the fixed code, each pinned by its hash, as a case in `caseFolder` names them. */
export async function pinnedSources(
  { repository = '.', commit, from, to }: CaseOrigin,
  caseFolder: string,
): Promise<[Source, Source]> {
  if (commit !== undefined && from === undefined && to === undefined) {
    const address = repositoryAt(repository, '.');
    if (address.startsWith('/')) await requireLocalCommit(address, commit);
    const git = address.startsWith('/') ? relative(resolve(caseFolder), address) : address;
    const hash = await withTemporaryFolder((folder) => exportCommit(address, commit, folder));
    return [
      { git, commit: `${hash}^` },
      { git, commit: hash },
    ];
  }
  if (commit !== undefined || from === undefined || to === undefined)
    throw new InputError('give either --commit, or --from and --to');
  // `--to 1.2.6` is enough.
  const fixed = to.includes(':') ? to : from.replace(/@[^@]+$/, `@${to}`);
  return [await pinnedRelease(from), await pinnedRelease(fixed)];
}

async function requireLocalCommit(folder: string, commit: string): Promise<void> {
  const holds = async (...args: string[]): Promise<boolean> =>
    (await runGit(['-C', folder, 'rev-parse', ...args], '/')).ok;
  // git also fetches from a bundle, which is a file.
  if (lstatIfThere(folder)?.isFile()) return;
  if (!(await holds('--git-dir')))
    throw new InputError('is not a git repository; --repository names one', { file: folder });
  if (!(await holds('--verify', '--end-of-options', `${commit}^{commit}`)))
    throw new InputError(`has no commit ${commit}`, { file: folder });
}

async function pinnedRelease(written: string): Promise<Source> {
  const name = REGISTRY_NAMES.find((kind) => written.startsWith(`${kind}:`));
  if (!name)
    throw new InputError(`${written} must start with one of ${REGISTRY_NAMES.map((kind) => `${kind}:`).join(' ')}`);
  const registry = REGISTRIES[name];
  const release = written.slice(name.length + 1);
  if (!registry.spelling.test(release)) throw new InputError(`${release} must be ${registry.hint}`);
  return { [name]: release, [registry.pin]: (await fetchSource({ [name]: release }, '.')).pin };
}
