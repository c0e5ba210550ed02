import { chmodSync, closeSync, constants, openSync, readdirSync, readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { unlessGone } from '../support/files.js';
import { once } from '../support/memo.js';
import { mustRunOnHost } from './host.js';

export interface Pipe {
  reader: Socket;
  writer: number;
  closeWriter(): void;
}

/** Real pipes. Node's own are sockets, on which `> /dev/stdout` and `--junitxml=/dev/stdout` fail. */
export async function openOutputPipes(folder: string): Promise<[Pipe, Pipe]> {
  const [stdout, stderr] = [join(folder, 'stdout'), join(folder, 'stderr')];
  await mustRunOnHost('sandbox-failed', 'mkfifo', [stdout, stderr]);
  return [openPipe(stdout), openPipe(stderr)];
}

function openPipe(path: string): Pipe {
  const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  // Opening /dev/stdout checks this mode, and the sandbox's user may not be us.
  chmodSync(path, 0o622);
  const writer = openSync(path, constants.O_WRONLY);
  return { reader: new Socket({ fd: readEnd, writable: false }), writer, closeWriter: once(() => closeSync(writer)) };
}

const CLOSE_ON_EXEC = 0o2000000;

const inheritedDescriptors = once(() =>
  readdirSync('/proc/self/fdinfo')
    .map(Number)
    .filter((descriptor) => {
      const flags = /^flags:\s*(\d+)/m.exec(
        unlessGone(() => readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8')) ?? '',
      );
      return flags && (Number.parseInt(flags[1] ?? '', 8) & CLOSE_ON_EXEC) === 0;
    }),
);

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
