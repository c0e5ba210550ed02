import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError, messageOf } from '../../../lib/errors.js';
import { contentKey, hashFile } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines, mustRunOnHost, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions } from '../../../platform/toolchains/clients.js';
import { UnavailablePackage } from '../../package-manager.js';

// npm has the user's own settings, so that their mirror and login work. With these flags it runs no package's code.
const NO_SCRIPTS = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
// Settings in the environment, such as those of an `npm run` around us, must not change what is installed.
const PLAIN_INSTALL = [
  ...NO_SCRIPTS,
  '--no-global',
  '--no-dry-run',
  '--no-engine-strict',
  '--include=dev',
  '--package-lock',
];

// A package's own dependencies may name other places. An npm that does not know the last two ignores them.
const REGISTRY_ONLY = ['--git=/bin/false', '--allow-git=none', '--allow-remote=none'];

const ABSENT = /\bcode (E404|ETARGET|ENOVERSIONS|EINVALIDPACKAGENAME)\b/;
/** The registry has answered, and what it has cannot be installed from it, or not on this system. */
const NOT_INSTALLABLE =
  /\bcode (EBADPLATFORM|EALLOW\w+|EUNSUPPORTEDPROTOCOL|EINVALIDTAGNAME|ERESOLVE)\b|command \/bin\/false/;

function runNpm(clients: Clients, cwd: string, args: readonly string[]): Promise<string> {
  return mustRunOnHost('fetch-failed', 'npm', args, clientOptions(clients, { cwd }));
}

/** npm checks the release against the registry's hash; `integrity` pins that hash in the case. Returns its SHA-512. */
export function downloadRelease(
  clients: Clients,
  release: string,
  integrity: string | undefined,
  target: string,
): Promise<string> {
  return withTemporaryFolder(async (folder) => {
    await runNpm(clients, folder, [
      'pack',
      release,
      '--prefix',
      folder,
      '--pack-destination',
      folder,
      '--no-dry-run',
      ...NO_SCRIPTS,
    ]);
    copyFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? release), target);
    const integrityBy = async (hash: string): Promise<string> => `${hash}-${await hashFile(target, hash, 'base64')}`;
    const found = integrity && (await integrityBy(integrity.slice(0, integrity.indexOf('-'))));
    if (found !== integrity)
      throw new MachineError('hash-mismatch', `${release} has the integrity ${found}, and the case pins ${integrity}`);
    return integrityBy('sha512');
  });
}

export function listVersions(clients: Clients, name: string): Promise<string[]> {
  return withTemporaryFolder(async (folder) => {
    const answer = await runNpm(clients, folder, ['view', name, 'versions', '--json', ...NO_SCRIPTS]);
    return [JSON.parse(answer)].flat();
  });
}

/** Installs the lock file of `lockFolder` as the new folder `target`, using `workFolder` on the same disk. */
export async function installLocked(
  clients: Clients,
  lockFolder: string,
  workFolder: string,
  target: string,
): Promise<void> {
  mkdirSync(workFolder);
  for (const name of ['package.json', 'package-lock.json'])
    copyFileSync(join(lockFolder, name), join(workFolder, name));
  const problem = findForeignPackage(workFolder);
  if (problem) throw new MachineError('bad-dependencies', `${join(lockFolder, 'package-lock.json')}: ${problem}`);
  await runNpm(clients, workFolder, ['ci', '--prefix', workFolder, '--legacy-peer-deps', ...PLAIN_INSTALL]);
  mkdirSync(join(workFolder, 'node_modules'), { recursive: true });
  renameSync(join(workFolder, 'node_modules'), target);
}

/** Resolves the package.json in `folder`. The lock file names no registry, so it works with any mirror. */
export async function writeLockFile(clients: Clients, folder: string): Promise<void> {
  const flags = ['--package-lock-only', '--omit-lockfile-registry-resolved', '--git=/bin/false', '--legacy-peer-deps'];
  await runNpm(clients, folder, ['install', '--prefix', folder, ...flags, ...PLAIN_INSTALL]);
  const problem = findForeignPackage(folder);
  if (problem) throw new MachineError('bad-dependencies', problem);
}

export interface FetchedPackage {
  /** The package, with all that it needs nested inside. */
  folder: string;
  /** Of the versions that the range resolved to. */
  digest: string;
}

/** Fetches a package that a patch adds. `range` must be a version range, never an address or a path. */
export async function fetchPackage(clients: Clients, name: string, range: string): Promise<FetchedPackage> {
  const home = await cachedFolder('packages', contentKey([name, range]), async (folder) => {
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: range } }));
    const options = ['--prefix', folder, '--install-strategy=shallow', '--legacy-peer-deps', ...PLAIN_INSTALL];
    const resolve = ['install', '--package-lock-only', ...REGISTRY_ONLY, ...options];
    const resolved = await runOnHost('npm', resolve, clientOptions(clients, { cwd: folder }));
    if (ABSENT.test(resolved.stderr)) throw new UnavailablePackage(`the registry has no ${name}@${range}`);
    const [obstacle] = NOT_INSTALLABLE.exec(resolved.stderr) ?? [];
    if (obstacle) throw new UnavailablePackage(`npm cannot install ${name}@${range} from the registry (${obstacle})`);
    if (!resolved.ok)
      throw new MachineError('fetch-failed', `cannot fetch ${name}@${range}: ${lastLines(resolved.stderr, 3)}`);
    const problem = findForeignPackage(folder);
    if (problem) throw new UnavailablePackage(`${name}@${range}: ${problem}`);
    await runNpm(clients, folder, ['ci', ...options]);
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', join(folder, 'node_modules')]);
  });
  const versions = Object.entries(lockedPackages(home)).map(([path, { version, integrity }]) => [
    path,
    version,
    integrity,
  ]);
  return { folder: join(home, 'node_modules', name), digest: contentKey(versions) };
}

interface LockedPackage {
  version?: string;
  resolved?: string;
  integrity?: string;
  inBundle?: boolean;
}

function lockedPackages(folder: string): Record<string, LockedPackage> {
  try {
    return { ...JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')).packages };
  } catch (error) {
    throw new MachineError('bad-dependencies', `package-lock.json cannot be read: ${messageOf(error)}`);
  }
}

/** npm prepares a git or folder dependency by running its scripts, whatever the flags say. */
function findForeignPackage(folder: string): string | undefined {
  const { '': root, ...packages } = lockedPackages(folder);
  if (!root) return 'needs lockfileVersion 2 or later';
  const foreign = Object.entries(packages).find(([path, locked]) => !isInstallPath(path) || !isPinnedRelease(locked));
  return foreign && `${foreign[0]} is not a registry release pinned by its hash`;
}

function isInstallPath(path: string): boolean {
  return path.startsWith('node_modules/') && !path.split('/').includes('..');
}

function isPinnedRelease({ version, resolved, integrity, inBundle }: LockedPackage): boolean {
  if (!/^\d+\.\d+\.\d+[\w.+-]*$/.test(version ?? '')) return false;
  if (resolved && !/^https?:\/\/\S+\/-\/\S+\.tgz$/.test(resolved)) return false;
  return Boolean(integrity || inBundle);
}
