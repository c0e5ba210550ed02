import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Language } from '../../languages/language.js';
import { MachineError } from '../../lib/errors.js';
import { isWithin } from '../../lib/files.js';
import { remember } from '../../lib/memo.js';
import { findProgram, installCommand, runOnHost } from '../host/programs.js';
import { SYSTEM_PATH } from '../sandbox/environment.js';

/** The user's own compilers and interpreters, as a step sees them. */
export interface Toolchain {
  /** An unpacked image, which takes the place of the machine's own system folders. */
  root?: string;
  /** Folders outside /usr to mount read-only. */
  shown: string[];
  env: Record<string, string>;
  /** Part of every result's key. */
  versions: Record<string, string>;
}

interface Tool {
  /** Debian's package, for advice. */
  package: string;
  versionArguments?: string[];
  /** Prints the tool's real folders, a line each, where the program on the PATH may be a version manager's shim. */
  homeArguments?: string[];
}

const TOOLS = {
  node: { package: 'nodejs' },
  cc: { package: 'gcc' },
  'c++': { package: 'g++' },
  clang: { package: 'clang' },
  make: { package: 'make' },
  cmake: { package: 'cmake' },
  python3: { package: 'python3', homeArguments: ['-c', 'import sys; print(sys.prefix); print(sys.base_prefix)'] },
  go: { package: 'golang', versionArguments: ['version'], homeArguments: ['env', 'GOROOT'] },
  rustc: { package: 'cargo', homeArguments: ['--print', 'sysroot'] },
  javac: { package: 'default-jdk', versionArguments: ['-version'] },
  mvn: { package: 'maven' },
} satisfies Record<string, Tool>;

type ToolName = keyof typeof TOOLS;

/** The first tool of each language is required. */
const TOOLS_BY_LANGUAGE = {
  c: ['cc', 'c++', 'clang', 'make', 'cmake'],
  cpp: ['c++', 'cc', 'clang', 'make', 'cmake'],
  javascript: ['node'],
  typescript: ['node'],
  python: ['python3'],
  go: ['go'],
  java: ['javac', 'mvn'],
  rust: ['rustc', 'cc'],
} satisfies Record<Language, [ToolName, ...ToolName[]]>;

interface Located {
  version: string;
  /** What to mount, and the folder to search for programs. Empty for the system's own tools. */
  shown: string[];
  bin?: string;
}

const located = new Map<string, Promise<Located | undefined>>();

export async function findToolchain(language: Language): Promise<Toolchain> {
  const names: ToolName[] = TOOLS_BY_LANGUAGE[language];
  const tools = await Promise.all(
    names.map((name) => remember(located, `${name} ${process.env.PATH}`, () => locate(name))),
  );
  if (!tools[0]) {
    const advice = installCommand(TOOLS[names[0] as ToolName].package);
    throw new MachineError('toolchain-missing', `${language} cases need ${names[0]}. Install it: ${advice}`);
  }
  // Node is always there, for checks that drive another language's program from a script.
  const all = [...tools, installedAt(process.execPath, process.version)].filter((tool) => tool !== undefined);
  const bins = new Set(all.flatMap(({ bin }) => bin ?? []));
  const versions = names.flatMap((name, index) => (tools[index] ? [[name, tools[index].version]] : []));
  return {
    shown: [...new Set(all.flatMap(({ shown }) => shown))],
    env: { PATH: [...bins, SYSTEM_PATH].join(':') },
    versions: { ...Object.fromEntries(versions), platform: `${process.platform}-${process.arch}` },
  };
}

async function locate(name: ToolName): Promise<Located | undefined> {
  if (name === 'node') return installedAt(process.execPath, process.version);
  const tool: Tool = TOOLS[name];
  const program = findProgram(name);
  if (!program) return undefined;
  const [answer, homes] = await Promise.all([
    runOnHost(program, tool.versionArguments ?? ['--version']),
    tool.homeArguments && runOnHost(program, tool.homeArguments),
  ]);
  if (!answer.ok) return undefined;
  const version = (answer.stdout || answer.stderr).trim().split('\n')[0] ?? '';
  const [home, ...others] = homes?.stdout.split('\n').filter((line) => line.startsWith('/')) ?? [];
  if (home === undefined) return installedAt(realpathSync(program), version);
  const all = [home, ...others].map((folder) => installedAt(join(folder, 'bin', name), version));
  return { ...(all[0] as Located), shown: all.flatMap(({ shown }) => shown) };
}

function installedAt(program: string, version: string): Located {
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
