import { type ChildProcess, spawn } from 'node:child_process';
import { once as nextEvent } from 'node:events';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { whileCancellable } from '../../lib/cancellation.js';
import { MachineError, messageOf } from '../../lib/errors.js';
import type { Exceeded } from '../sandbox/limits.js';
import { Clock } from './clock.js';
import { requireTimeLeft, secondsLeft } from './deadline.js';
import { endGroup, trackGroup } from './orphans.js';

export interface Launch {
  program: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** From descriptor 1 on. Standard input is always closed. */
  descriptors: readonly ('pipe' | 'ignore' | number)[];
  timeoutSeconds: number;
  outputBytes: number;
  /** Kills the process. */
  signal?: AbortSignal;
  /** Called once the process exists. Returns the streams to capture. */
  attach(child: ChildProcess, controls: Controls): Readable[];
}

interface Controls {
  /** From then on the process's group dies with us. */
  tracked: Promise<void>;
  stop(why: Exceeded): void;
  restartClock(seconds: number): void;
}

export interface Finished {
  exceeded: Exceeded | undefined;
  /** Null when a signal ended the process. */
  status: number | null;
  outputs: Buffer[];
  /** Without the time during which we were paused. */
  seconds: number;
  wasPaused: boolean;
}

// How long the output of an ended process may take to arrive. Only a descendant that left the group needs it.
const DRAIN_SECONDS = 10;
/** What any process gets despite a deadline, since some answers are remembered for later commands. */
const GRACE_SECONDS = 3;
const LONGEST_TIMER_SECONDS = 2 ** 31 / 1000 - 1;

/** Starts every process of this program: closed input, capped output, a time limit, and nothing left behind. */
export async function supervise(launch: Launch): Promise<Finished> {
  // Detached, so that Ctrl-C reaches only us and never looks like a failing test.
  const child = spawn(launch.program, launch.args, {
    env: launch.env,
    cwd: launch.cwd,
    stdio: ['ignore', ...launch.descriptors],
    detached: true,
  });
  const group = child.pid;
  if (group === undefined) {
    const [error] = await nextEvent(child, 'error');
    throw new MachineError('cannot-start', `cannot start ${launch.program}: ${messageOf(error)}`, { cause: error });
  }
  const tracked = trackGroup(group);
  let exceeded: Exceeded | undefined;
  const stop = (why: Exceeded): void => {
    exceeded ??= why;
    endGroup(group);
  };
  // After a round of the event loop: if we were busy, the process may have ended in time without our hearing of it.
  const timeOut = () => setImmediate(() => hasEnded(child) || stop('timeout'));
  let clock = new Clock(launch.timeoutSeconds, timeOut);
  const restartClock = (seconds: number): void => {
    clock.stop();
    clock = new Clock(seconds, timeOut);
  };
  let isLate = false;
  const deadline = atDeadline(() => {
    isLate = true;
    endGroup(group);
  });
  const streams = launch.attach(child, { tracked, stop, restartClock });
  const captures = capture(streams, launch.outputBytes, () => stop('output-limit'));
  const drained = Promise.allSettled(streams.map((stream) => finished(stream, { writable: false })));

  const exit = nextEvent(child, 'exit') as Promise<[number | null]>;
  const [status] = await whileCancellable(exit, launch.signal, () => endGroup(group));
  const timing = clock.stop();
  clearTimeout(deadline);
  endGroup(group);

  const abandon = new Clock(DRAIN_SECONDS, () => streams.map((stream) => stream.destroy()));
  await drained;
  abandon.stop();
  if (isLate) requireTimeLeft();
  return { exceeded, status, outputs: captures.map((chunks) => Buffer.concat(chunks)), ...timing };
}

function atDeadline(act: () => void): NodeJS.Timeout | undefined {
  const seconds = Math.max(secondsLeft() + 0.01, GRACE_SECONDS);
  return seconds < LONGEST_TIMER_SECONDS ? setTimeout(act, 1000 * seconds) : undefined;
}

function capture(streams: Readable[], limit: number, overflow: () => void): Buffer[][] {
  let room = limit;
  return streams.map((stream) => {
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) overflow();
    });
    return chunks;
  });
}

export function hasEnded({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null;
}
