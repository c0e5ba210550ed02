import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { type HostResult, lastLines, mustRunOnHost, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient, USER_CLIENTS } from '../../../platform/toolchains/clients.js';
import type { Tool } from '../../../platform/toolchains/toolchain.js';
import { UnavailablePackage } from '../../package-manager.js';

const GO: Tool = { name: 'go', debianPackage: 'golang' };

/** With the user's own settings, so that their proxy works. Fetching and listing run none of a module's code. */
export function runGo(
  clients: Clients,
  args: readonly string[],
  cwd: string,
  moduleCache: string,
): Promise<HostResult> {
  requireClient(clients, GO, 'Go modules');
  const env = {
    GOTOOLCHAIN: 'local',
    GOWORK: 'off',
    GO111MODULE: 'on',
    GOFLAGS: '-mod=mod -modcacherw -buildvcs=false',
    GOMODCACHE: moduleCache,
  };
  return runOnHost('go', args, clientOptions(clients, { cwd, env }));
}

/** Copies a tagged release to `target`, and returns its hash as go.sum has it. */
export function downloadModule(release: string, pin: string | undefined, target: string): Promise<string> {
  return withTemporaryFolder(async (folder) => {
    const { stdout, stderr } = await runGo(
      USER_CLIENTS,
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

/** go says `invalid version` also when it could not ask, and a checksum database may not know a private module. */
export function isMissingModule(stderr: string): boolean {
  const couldNotAsk =
    /dial tcp|could not resolve|unable to access|timed out|i\/o timeout|connection (refused|reset|closed)|verifying (module|go\.mod)/i;
  const isAbsent = /invalid version|unknown revision|malformed module path|404 Not Found|410 Gone/;
  return isAbsent.test(stderr) && !couldNotAsk.test(stderr);
}

/** A folder in the layout of a module proxy, with these `module@version`s and what they need. */
export async function fetchAsProxy(clients: Clients, modules: readonly string[]): Promise<string> {
  const home = await cachedFolder('packages', contentKey(['go', modules]), async (folder) => {
    writeFileSync(join(folder, 'go.mod'), 'module dependent\n');
    const cache = join(folder, 'modules');
    for (const args of [
      ['get', ...modules],
      ['mod', 'download'],
    ]) {
      const { ok, stderr } = await runGo(clients, args, folder, cache);
      if (isMissingModule(stderr)) throw new UnavailablePackage(lastLines(stderr, 2));
      if (!ok) throw new MachineError('fetch-failed', `cannot fetch ${modules.join(' ')}: ${lastLines(stderr, 3)}`);
    }
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', cache]);
  });
  return join(home, 'modules/cache/download');
}
