import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { unlessGone } from '../../lib/files.js';
import { once } from '../../lib/memo.js';
import { temporaryFolder } from '../host/cache.js';
import { mustRunOnHost } from '../host/programs.js';

export interface Pipe {
  /** For the program that writes. */
  path: string;
  reader: Socket;
  /** Until this call the reader sees no end, whether or not the program has opened the pipe. */
  release(): void;
}

/** Starting `mkfifo` costs more than starting a sandbox, so it makes more at a time as the run goes on. */
const PIPES_AT_ONCE = { least: 24, most: 768 };

const unused: string[] = [];
let making: Promise<void> | undefined;
let made = 0;
let pipeFolder: string | undefined;

/** Real pipes, each used once. Node's own are sockets, on which `> /dev/stdout` and `--junitxml=/dev/stdout` fail. */
export async function openOutputPipes(count: number): Promise<Pipe[]> {
  // The scratch folder may have been cleaned while a server was idle.
  if (!unused.slice(0, count).every((path) => existsSync(path))) unused.length = 0;
  while (unused.length < count) {
    making ??= makePipes().finally(() => {
      making = undefined;
    });
    await making;
  }
  return unused.splice(0, count).map(openPipe);
}

async function makePipes(): Promise<void> {
  const length = Math.min(PIPES_AT_ONCE.least + made, PIPES_AT_ONCE.most);
  const folder = pipeFolder !== undefined && existsSync(pipeFolder) ? pipeFolder : temporaryFolder();
  pipeFolder = folder;
  const paths = Array.from({ length }, () => join(folder, String(made++)));
  // Opening /dev/stdout checks this mode, and the sandbox's user may not be us.
  await mustRunOnHost('sandbox-failed', 'mkfifo', ['-m', '622', ...paths]);
  unused.push(...paths);
}

function openPipe(path: string): Pipe {
  const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  const release = once(() => {
    closeSync(writer);
    unlessGone(() => unlinkSync(path));
  });
  return { path, reader: new Socket({ fd: readEnd, writable: false }), release };
}

const CLOSE_ON_EXEC = 0o2000000;

const inheritedDescriptors = once(() => readdirSync('/proc/self/fdinfo').map(Number).filter(staysOpenOnExec));

function staysOpenOnExec(descriptor: number): boolean {
  const info = unlessGone(() => readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8')) ?? '';
  const flags = /^flags:\s*(\d+)/m.exec(info)?.[1];
  return flags !== undefined && (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}

const nullDevice = once(() => openSync('/dev/null', 'r'));

/** Whatever our own parent left open would pass into the sandbox, so /dev/null takes its place. */
export function withInheritedCovered(fromOne: ('pipe' | 'ignore' | number)[]): ('pipe' | 'ignore' | number)[] {
  const covered = [...fromOne];
  for (const descriptor of inheritedDescriptors().filter((number) => number > fromOne.length)) {
    while (covered.length < descriptor) covered.push('ignore');
    covered[descriptor - 1] = nullDevice();
  }
  return covered;
}
