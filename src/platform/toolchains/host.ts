import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isWithin } from '../../lib/files.js';
import { remember } from '../../lib/memo.js';
import { findProgram, runOnHost } from '../host/programs.js';
import { SYSTEM_PATH } from '../sandbox/environment.js';
import { MissingTool, type Tool, type Toolchain, type ToolchainProvider } from './toolchain.js';

interface Installation {
  version: string;
  /** What to mount, and the folder to search for programs. Empty for the system's own tools. */
  shown: string[];
  bin?: string;
}

const installations = new Map<string, Promise<Installation | undefined>>();
const printedVersions = new Map<string, Promise<string | undefined>>();

/** The user's own compilers and interpreters. */
export const hostProvider: ToolchainProvider = { resolve: resolveOnHost };

async function resolveOnHost(tools: readonly Tool[]): Promise<Toolchain> {
  const found = await Promise.all(
    tools.map((tool) => remember(installations, `${tool.name} ${process.env.PATH}`, () => locate(tool))),
  );
  const versions: Record<string, string> = {};
  for (const [index, tool] of tools.entries()) {
    const installation = found[index];
    if (installation) versions[tool.name] = installation.version;
    else if (!tool.isOptional) throw new MissingTool(tool);
  }
  // Node is always there, for checks that drive another language's program from a script.
  const all = [...found, runningNode()].filter((installation) => installation !== undefined);
  const bins = new Set(all.flatMap(({ bin }) => bin ?? []));
  return {
    shown: [...new Set(all.flatMap(({ shown }) => shown))],
    env: { PATH: [...bins, SYSTEM_PATH].join(':') },
    versions: { ...versions, platform: `${process.platform}-${process.arch}` },
  };
}

function runningNode(): Installation {
  return installedAt(process.execPath, process.version);
}

async function locate(tool: Tool): Promise<Installation | undefined> {
  if (tool.name === 'node') return runningNode();
  const program = findProgram(tool.name);
  if (!program) return undefined;
  const [version, homes] = await Promise.all([askVersion(program, tool), askHomes(program, tool)]);
  if (version === undefined) return undefined;
  const inHomes = homes.map((home) => installedAt(join(home, 'bin', tool.name), version));
  const [main] = inHomes;
  if (!main) return installedAt(realpathSync(program), version);
  return { ...main, shown: inHomes.flatMap(({ shown }) => shown) };
}

/** Undefined if the program does not work. */
export function askVersion(program: string, { versionArguments = ['--version'] }: Tool): Promise<string | undefined> {
  return remember(printedVersions, JSON.stringify([program, versionArguments, process.env.PATH]), async () => {
    const { ok, stdout, stderr } = await runOnHost(program, versionArguments);
    if (!ok) return undefined;
    // Some tools start with a rule or a notice.
    const lines = stripVTControlCharacters(stdout || stderr).split('\n');
    return lines.find((line) => /\d/.test(line) && !line.startsWith('Picked up '))?.trim() ?? '';
  });
}

async function askHomes(program: string, { homeArguments }: Tool): Promise<string[]> {
  if (!homeArguments) return [];
  const { stdout } = await runOnHost(program, homeArguments);
  return stdout.split('\n').filter((line) => line.startsWith('/'));
}

function installedAt(program: string, version: string): Installation {
  const bin = dirname(program);
  if (isWithin('/usr', bin)) return { version, shown: [], ...(!SYSTEM_PATH.split(':').includes(bin) && { bin }) };
  const prefix = dirname(bin);
  // A prefix such as ~ or ~/.local holds more than a toolchain.
  const isShared =
    basename(bin) !== 'bin' ||
    isWithin(prefix, homedir()) ||
    basename(prefix) === '.local' ||
    !existsSync(join(prefix, 'lib'));
  return { version, shown: [isShared ? program : prefix], bin };
}
