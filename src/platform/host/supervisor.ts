import type { Readable } from 'node:stream';
import { whileCancellable } from '../../lib/cancellation.js';
import type { Exceeded } from '../sandbox/limits.js';
import { Clock } from './clock.js';
import { requireTimeLeft, secondsLeft } from './deadline.js';

/** A program that has been started, with closed input. Nothing of it outlives its end. */
export interface Running {
  /** Its status, or null when a signal ended it. */
  ended: Promise<number | null>;
  /** What to capture. */
  streams: readonly Readable[];
  kill(): void;
}

export interface Rules {
  timeoutSeconds: number;
  outputBytes: number;
  /** Kills the program. */
  signal?: AbortSignal;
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

/** Holds every process of this program to a limit on its output and its time. */
export class Supervisor {
  readonly finished: Promise<Finished>;
  #exceeded: Exceeded | undefined;
  #hasEnded = false;
  #clock: Clock;

  constructor(
    private readonly running: Running,
    rules: Rules,
  ) {
    this.#clock = this.#startClock(rules.timeoutSeconds);
    this.finished = this.#awaitEnd(rules);
  }

  stop(why: Exceeded): void {
    if (this.#hasEnded) return;
    this.#exceeded ??= why;
    this.running.kill();
  }

  stopClock(): void {
    this.#clock.stop();
  }

  restartClock(seconds: number): void {
    if (this.#hasEnded) return;
    this.#clock.stop();
    this.#clock = this.#startClock(seconds);
  }

  #startClock(seconds: number): Clock {
    // After a round of the event loop: if we were busy, the process may have ended in time without our hearing of it.
    return new Clock(seconds, () => setImmediate(() => this.stop('timeout')));
  }

  async #awaitEnd({ outputBytes, signal }: Rules): Promise<Finished> {
    const { ended, streams, kill } = this.running;
    let isLate = false;
    const deadline = atDeadline(() => {
      isLate = true;
      kill();
    });
    const captures = capture(streams, outputBytes, () => {
      // The last of the output may arrive after the end.
      this.#exceeded ??= 'output-limit';
      this.stop('output-limit');
    });
    const drained = Promise.all(streams.map(untilClosed));

    const status = await whileCancellable(ended, signal, kill);
    this.#hasEnded = true;
    const timing = this.#clock.stop();
    clearTimeout(deadline);

    const abandon = new Clock(DRAIN_SECONDS, () => streams.map((stream) => stream.destroy()));
    await drained;
    abandon.stop();
    if (isLate) requireTimeLeft();
    return { exceeded: this.#exceeded, status, outputs: captures.map((chunks) => Buffer.concat(chunks)), ...timing };
  }
}

function atDeadline(act: () => void): NodeJS.Timeout | undefined {
  const seconds = Math.max(secondsLeft() + 0.01, GRACE_SECONDS);
  return seconds < LONGEST_TIMER_SECONDS ? setTimeout(act, 1000 * seconds) : undefined;
}

function untilClosed(stream: Readable): Promise<void> {
  return new Promise((closed) => stream.on('error', () => undefined).on('close', closed));
}

function capture(streams: readonly Readable[], limit: number, overflow: () => void): Buffer[][] {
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
