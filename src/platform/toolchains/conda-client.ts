import { join } from 'node:path';
import { contentKey } from '../../lib/hash.js';
import { quote } from '../../lib/shell.js';
import { cachedFolder, cacheRoot, withTemporaryFolder } from '../host/cache.js';
import { findProgram, installCommand, mustRunOnHost, runOnHost } from '../host/programs.js';
import { UNAVAILABLE } from './toolchain.js';

export const CHANNEL = 'conda-forge';
export const ONLY_THE_CHANNEL = ['--override-channels', '--channel', CHANNEL];

export interface CondaClient {
  name: string;
  /** Only micromamba can install into one folder for use in another, so each other client is asked to fetch it. */
  getMicromamba(): Promise<string>;
}

const FETCH_WITH_RATTLER = `
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def fetch(channel, prefix):
    records = await solve([channel], ["micromamba"], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)

asyncio.run(fetch(*sys.argv[1:]))
# Its threads can crash the interpreter's shutdown.
os._exit(0)
`;

export async function findCondaClient(): Promise<CondaClient | undefined> {
  const micromamba = findProgram('micromamba');
  if (micromamba) return { name: micromamba, getMicromamba: async () => micromamba };
  const kin = findProgram('mamba') ?? findProgram('conda');
  if (kin) return fetchingWith(kin, kin, (prefix) => ['create', '-y', '-p', prefix, ...ONLY_THE_CHANNEL, 'micromamba']);
  const python = findProgram('python3');
  if (!python || !(await runOnHost(python, ['-c', 'import rattler'], { env: rattlerEnv() })).ok) return undefined;
  return fetchingWith('py-rattler', python, (prefix) => ['-c', FETCH_WITH_RATTLER, CHANNEL, prefix], rattlerEnv());
}

/** A folder of its own works on every system, also where pip may not touch the system's Python. */
export function adviseOnCondaClient(): string {
  const withPip = `python3 -m pip install --target ${quote(rattlerFolder())} py-rattler`;
  const command = findProgram('pip3') ? withPip : `${installCommand('python3-pip')} && ${withPip}`;
  return `Pinned toolchains need micromamba, mamba, conda or py-rattler. Install one: ${command}`;
}

function rattlerFolder(): string {
  return join(cacheRoot(), 'py-rattler');
}

function rattlerEnv(): NodeJS.ProcessEnv {
  return { PYTHONPATH: rattlerFolder() };
}

function fetchingWith(
  name: string,
  program: string,
  argumentsFor: (prefix: string) => string[],
  env: NodeJS.ProcessEnv = {},
): CondaClient {
  const fill = (folder: string): Promise<void> =>
    withTemporaryFolder(async (downloads) => {
      const settings = { ...env, ...ownDownloads(downloads) };
      await mustRunOnHost(UNAVAILABLE, program, argumentsFor(join(folder, 'prefix')), { env: settings });
    });
  const getMicromamba = async (): Promise<string> => {
    const folder = await cachedFolder('toolchains', contentKey(['micromamba', process.arch]), fill);
    return join(folder, 'prefix/bin/micromamba');
  };
  return { name, getMicromamba };
}

/** The user's own package cache stays as it is, so a killed run cannot damage it. */
export function ownDownloads(folder: string): NodeJS.ProcessEnv {
  return { CONDA_PKGS_DIRS: folder, RATTLER_CACHE_DIR: folder, CONDA_REGISTER_ENVS: 'false' };
}
