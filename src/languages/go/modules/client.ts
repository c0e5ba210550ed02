import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { type HostResult, lastLines, mustRunOnHost, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient } from '../../../platform/toolchains/clients.js';
import { UnavailablePackage } from '../../package-manager.js';
import { GO } from '../pins.js';

const WELL_KNOWN_MODULE = 'golang.org/x/text@v0.3.7';

/** With the user's own settings, so that their proxy works. Fetching and listing run none of a module's code. */
export function runGo(
  clients: Clients,
  args: readonly string[],
  cwd: string,
  moduleCache: string,
  settings: Record<string, string> = {},
): Promise<HostResult> {
  requireClient(clients, GO, 'Go modules');
  const env = {
    GOTOOLCHAIN: 'local',
    GOWORK: 'off',
    GO111MODULE: 'on',
    GOFLAGS: '-mod=mod -modcacherw -buildvcs=false',
    GOMODCACHE: moduleCache,
    ...settings,
  };
  return runOnHost('go', args, clientOptions(clients, { cwd, env }));
}

/** Copies a tagged release to `target`, and returns its hash as go.sum has it. */
export function downloadModule(
  clients: Clients,
  release: string,
  pin: string | undefined,
  target: string,
): Promise<string> {
  return withTemporaryFolder(async (folder) => {
    const { stdout, stderr } = await runGo(
      clients,
      ['mod', 'download', '-json', release],
      folder,
      join(folder, 'modules'),
    );
    const { Dir, Sum, Error: problem }: Record<string, string | undefined> = JSON.parse(stdout || '{}');
    if (!Dir || !Sum)
      throw new MachineError('fetch-failed', `go cannot fetch ${release}: ${lastLines(problem ?? stderr, 3)}`);
    if (pin && Sum !== pin)
      throw new MachineError('hash-mismatch', `${release} has the sum ${Sum}, and the case pins ${pin}`);
    cpSync(Dir, target, { recursive: true });
    return Sum;
  });
}

export function listVersions(clients: Clients, name: string): Promise<string[]> {
  return withTemporaryFolder(async (folder) => {
    const args = ['list', '-m', '-versions', '-retracted', name];
    const { ok, stdout, stderr } = await runGo(clients, args, folder, join(folder, 'modules'));
    if (!ok) throw new MachineError('fetch-failed', `go cannot list the versions of ${name}: ${lastLines(stderr, 3)}`);
    return stdout.trim().split(/\s+/).slice(1);
  });
}

/** go says `invalid version` also when it could not ask, and a checksum database may not know a private module. */
export function isMissingModule(stderr: string): boolean {
  // A proxy that has no such module passes on its own trouble in looking for it.
  const ownWords = stderr.replace(/server response:.*(\n\t.*)*/g, '');
  const couldNotAsk =
    /dial tcp|could not resolve|unable to access|timed out|i\/o timeout|connection (refused|reset|closed)|verifying (module|go\.mod)/i;
  const isAbsent = /invalid version|unknown revision|malformed module path|404 Not Found|410 Gone/;
  const isUnusable = /requires go >=|module declares its path|errors parsing go\.mod|invalid char|no matching versions/;
  return (isAbsent.test(ownWords) || isUnusable.test(ownWords)) && !couldNotAsk.test(ownWords);
}

/** A folder in the layout of a module proxy, with what a go.mod of ours requires. */
export async function fetchAsProxy(clients: Clients, manifest: string): Promise<string> {
  const home = await cachedFolder('packages', contentKey(['go', manifest]), async (folder) => {
    const cache = join(folder, 'modules');
    const settings = { GOPROXY: await findProxies(clients, folder) };
    writeFileSync(join(folder, 'go.mod'), manifest);
    const go = (...args: string[]): Promise<HostResult> => runGo(clients, args, folder, cache, settings);
    const { ok, stderr } = await go('mod', 'download', 'all');
    const isMissing = !ok && (isMissingModule(stderr) || (await isRefusedAsUnknown(stderr, go, folder)));
    if (isMissing) throw new UnavailablePackage(lastLines(stderr, 3));
    if (!ok) throw new MachineError('fetch-failed', `go cannot fetch the patch's modules: ${lastLines(stderr, 3)}`);
    mkdirSync(join(cache, 'cache/download'), { recursive: true });
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', cache]);
  });
  return join(home, 'modules/cache/download');
}

/** Some proxies answer 403 for what does not exist. It counts as that if they serve other modules, and do not list it. */
async function isRefusedAsUnknown(
  stderr: string,
  go: (...args: string[]) => Promise<HostResult>,
  folder: string,
): Promise<boolean> {
  const [, name, version = ''] = /(\w[^\s@]*)@(v[^\s:]+)\S* reading \S+ 403 Forbidden/.exec(stderr) ?? [];
  if (name === undefined) return false;
  writeFileSync(join(folder, 'go.mod'), 'module dependent\n');
  const listed = await go('list', '-m', '-versions', name);
  if (listed.ok) return !listed.stdout.split(/\s+/).includes(version);
  return (await go('list', '-m', WELL_KNOWN_MODULE)).ok;
}

/** The user's, without `direct`: with that, go would ask the host that a module's name starts with. */
async function findProxies(clients: Clients, folder: string): Promise<string> {
  const { stdout } = await runGo(clients, ['env', 'GOPROXY'], folder, join(folder, 'modules'));
  const proxies = stdout.trim().split(/[,|]/);
  const named = proxies.filter((proxy) => !['', 'direct', 'off'].includes(proxy));
  if (named.length > 0) return named.join(',');
  throw new MachineError('fetch-failed', "a patch's modules are fetched only through a proxy, and GOPROXY names none");
}
