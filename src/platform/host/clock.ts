import { openSync, readSync } from 'node:fs';
import { once } from '../../lib/memo.js';

const TICK_SECONDS = 0.25;
const SHORTEST_PAUSE_SECONDS = 1;

/** A time limit that does not run while this process is paused, as by Ctrl-Z, a frozen container or a scheduler. */
export class Clock {
  #seconds = 0;
  #wasPaused = false;
  #last = takeReading();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly limitSeconds: number,
    private readonly onLimit: () => void,
  ) {
    this.#schedule();
  }

  stop(): { seconds: number; wasPaused: boolean } {
    clearTimeout(this.#timer);
    this.#advance();
    return { seconds: this.#seconds, wasPaused: this.#wasPaused };
  }

  #schedule(): void {
    const wait = Math.min(TICK_SECONDS, this.limitSeconds - this.#seconds);
    this.#timer = setTimeout(() => this.#tick(), wait * 1000);
  }

  #tick(): void {
    this.#advance();
    if (this.#seconds < this.limitSeconds) this.#schedule();
    else this.onLimit();
  }

  /** A process is not told of a pause. It shows as a late tick that our own work does not explain. */
  #advance(): void {
    const now = takeReading();
    const elapsed = now.wallSeconds - this.#last.wallSeconds;
    const busy = now.busySeconds - this.#last.busySeconds;
    const isPause = elapsed - busy > SHORTEST_PAUSE_SECONDS;
    this.#seconds += isPause ? busy : elapsed;
    this.#wasPaused ||= isPause;
    this.#last = now;
  }
}

function takeReading(): { wallSeconds: number; busySeconds: number } {
  return { wallSeconds: performance.now() / 1000, busySeconds: readBusySeconds() };
}

const schedulerRecord = once(() => openSync('/proc/thread-self/schedstat', 'r'));
const line = Buffer.alloc(128);

/** On a processor or waiting for one, so that a loaded machine does not look paused. */
function readBusySeconds(): number {
  try {
    const length = readSync(schedulerRecord(), line, 0, line.length, 0);
    const [running = 0, waiting = 0] = line.toString('latin1', 0, length).split(' ').map(Number);
    return (running + waiting) / 1e9;
  } catch {
    // Not every kernel keeps that record.
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  }
}
