import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../lib/errors.js';
import { contentKey } from '../../lib/hash.js';
import { quote } from '../../lib/shell.js';
import { cachedFolder, cacheRoot, entryFolder, withTemporaryFolder } from '../host/cache.js';
import { mustRunOnHost } from '../host/programs.js';
import { adviseOnCondaClient, CHANNEL, findCondaClient, ONLY_THE_CHANNEL, ownDownloads } from './conda-client.js';
import { type InstalledTool, meets, type Pin } from './pin.js';
import { UNAVAILABLE } from './toolchain.js';

type Release = Pick<InstalledTool, 'version' | 'build'>;

const KIND = 'toolchains';
const RELEASE = 'release.json';
const INSTALL_SECONDS = 3600;

/** Installs a tool once per user. Like any entry of the cache, it appears whole or not at all. */
export async function installTool(pin: Pin): Promise<InstalledTool> {
  const key = contentKey([listSpecs(pin), pin.tool.programs, process.arch]);
  const folder = await cachedFolder(KIND, key, (draft) => fill(pin, draft, entryFolder(KIND, key)));
  const release: Release = JSON.parse(readFileSync(join(folder, RELEASE), 'utf8'));
  return { folder, prefix: join(folder, 'prefix'), bin: join(folder, 'bin'), ...release };
}

function listSpecs({ tool, version }: Pin): string[] {
  return [...tool.packages.map((name) => `${name}=${version}`), ...(tool.companions ?? [])];
}

async function fill(pin: Pin, draft: string, home: string): Promise<void> {
  const prefix = join(draft, 'prefix');
  await runClient(pin, prefix, join(home, 'prefix'));
  const release = readRelease(pin, prefix);
  writeFileSync(join(draft, RELEASE), JSON.stringify(release));
  pin.tool.adapt?.(prefix);
  writeLaunchers(pin.tool.programs, draft, home);
  // The sandbox's user may not be us.
  await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', draft]);
}

/** Links would not do, since some compilers look for their parts beside the path that they were started by. */
function writeLaunchers(programs: readonly string[], draft: string, home: string): void {
  mkdirSync(join(draft, 'bin'));
  for (const name of programs.filter((program) => existsSync(join(draft, 'prefix/bin', program)))) {
    const script = `#!/bin/sh\nexec ${quote(join(home, 'prefix/bin', name))} "$@"\n`;
    writeFileSync(join(draft, 'bin', name), script, { mode: 0o755 });
  }
}

/** Packages write their own place into their files, so the client is told where they will be. */
async function runClient(pin: Pin, prefix: string, finalPrefix: string): Promise<void> {
  const client = await findCondaClient();
  if (!client) throw new MachineError('toolchain-missing', adviseOnCondaClient());
  const micromamba = await client.getMicromamba();
  const places = ['--prefix', prefix, '--relocate-prefix', finalPrefix];
  const options = ['--yes', ...ONLY_THE_CHANNEL, ...(pin.tool.skipsDependencies ? ['--no-deps'] : [])];
  const create = async (downloads: string): Promise<void> => {
    const args = ['create', '--root-prefix', downloads, ...places, ...options, ...listSpecs(pin)];
    await mustRunOnHost(UNAVAILABLE, micromamba, args, {
      env: ownDownloads(downloads),
      timeoutSeconds: INSTALL_SECONDS,
    });
  };
  // On the cache's disk, so that files are linked and not copied.
  await withTemporaryFolder(create, join(cacheRoot(), 'scratch'));
}

function readRelease({ tool, version }: Pin, prefix: string): Release {
  const folder = join(prefix, 'conda-meta');
  const records: (Release & { name: string })[] = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  const record = records.find(({ name }) => name === tool.packages[0]);
  if (!record || !meets(record.version, version))
    throw new MachineError(UNAVAILABLE, `${CHANNEL} gave ${record?.version ?? 'nothing'}`);
  return { version: record.version, build: record.build };
}
