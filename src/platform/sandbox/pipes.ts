import { chmodSync, closeSync, constants, openSync, readdirSync, readFileSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { unlessGone } from '../../lib/files.js';
import { once } from '../../lib/memo.js';
import { temporaryFolder } from '../host/cache.js';
import { mustRunOnHost } from '../host/programs.js';

export interface Pipe {
  reader: Socket;
  writer: number;
  closeWriter(): void;
}

/** Starting `mkfifo` costs as much as starting a sandbox, so it makes many at a time. */
const PIPES_AT_ONCE = 64;

const unused: string[] = [];
let making: Promise<void> | undefined;
let made = 0;
const pipeFolder = once(() => temporaryFolder());

/** Real pipes, each used once. Node's own are sockets, on which `> /dev/stdout` and `--junitxml=/dev/stdout` fail. */
export async function openOutputPipes(): Promise<[Pipe, Pipe]> {
  while (unused.length < 2) {
    making ??= makePipes().finally(() => {
      making = undefined;
    });
    await making;
  }
  return unused.splice(0, 2).map(openPipe) as [Pipe, Pipe];
}

async function makePipes(): Promise<void> {
  const paths = Array.from({ length: PIPES_AT_ONCE }, () => join(pipeFolder(), String(made++)));
  await mustRunOnHost('sandbox-failed', 'mkfifo', paths);
  unused.push(...paths);
}

function openPipe(path: string): Pipe {
  const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  // Opening /dev/stdout checks this mode, and the sandbox's user may not be us.
  chmodSync(path, 0o622);
  const writer = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader: new Socket({ fd: readEnd, writable: false }), writer, closeWriter: once(() => closeSync(writer)) };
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
