import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { MachineError, OUT_OF_SPACE } from '../../lib/errors.js';
import { DEFAULT_LIMITS } from '../sandbox/limits.js';
import { startGroup } from './process-group.js';
import { Supervisor } from './supervisor.js';

const INSTALLERS: Readonly<Record<string, string>> = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};

export const AS_ROOT: string = process.getuid?.() === 0 ? '' : 'sudo ';

export function installCommand(packages: string): string {
  const manager = Object.keys(INSTALLERS).find((name) => findProgram(name)) ?? 'apt-get';
  return `${AS_ROOT}${INSTALLERS[manager]} ${packages}`;
}

export interface HostResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export interface HostOptions {
  cwd?: string;
  /** Changes to the user's environment. */
  env?: NodeJS.ProcessEnv;
  timeoutSeconds?: number;
}

/** Runs one of the user's own tools (npm, curl, cp) outside the sandbox. Never for code from a case or a patch. */
export async function runOnHost(
  program: string,
  args: readonly string[],
  options: HostOptions = {},
): Promise<HostResult> {
  const timeoutSeconds = options.timeoutSeconds ?? 900;
  const { child, ended, kill } = await startGroup(program, args, {
    env: { ...process.env, ...options.env },
    cwd: options.cwd ?? '/',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const streams = [child.stdout, child.stderr] as Readable[];
  const rules = { timeoutSeconds, outputBytes: DEFAULT_LIMITS.outputBytes };
  const { status, exceeded, outputs } = await new Supervisor({ ended, streams, kill }, rules).finished;
  const [stdout = '', stderr = ''] = outputs.map(String);
  return { ok: status === 0 && !exceeded, stdout, stderr: exceeded ? `${stderr}\nstopped: ${exceeded}` : stderr };
}

/** Like runOnHost, for a tool whose failure is the machine's fault. Returns its standard output. */
export async function mustRunOnHost(
  reason: string,
  program: string,
  args: readonly string[],
  options?: HostOptions,
): Promise<string> {
  const { ok, stdout, stderr } = await runOnHost(program, args, options);
  if (ok) return stdout;
  const diskIsFull = OUT_OF_SPACE.test(stderr);
  throw new MachineError(diskIsFull ? 'disk-full' : reason, `${program} failed: ${lastLines(stderr || stdout)}`);
}

/** `what` needs the program, which `debianPackage` brings. */
export function requireProgram(name: string, what: string, debianPackage: string = name): void {
  if (!findProgram(name))
    throw new MachineError('toolchain-missing', `${what} need ${name}. Install it: ${installCommand(debianPackage)}`);
}

export function lastLines(text: string, count = 8): string {
  return text.trim().slice(-2000).split('\n').slice(-count).join('\n');
}

const MOST_ERRORS = 4;

/** For programs whose errors say what failed and whose last line says why. Those of git's two ends come in any order. */
export function errorsAndEnd(text: string): string {
  const lines = text.split('\n').map((line) => line.trim());
  const errors = lines.filter((line) => /^(remote: )?(error|fatal):/.test(line)).slice(0, MOST_ERRORS);
  if (errors.length === 0) return lastLines(text, 2);
  return [...new Set([...errors, lines.findLast(Boolean)])].join('\n');
}

export function findProgram(name: string, searchPath: string = process.env.PATH ?? ''): string | undefined {
  const places = isAbsolute(name)
    ? [name]
    : searchPath
        .split(delimiter)
        .filter(isAbsolute)
        .map((folder) => join(folder, name));
  return places.find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
