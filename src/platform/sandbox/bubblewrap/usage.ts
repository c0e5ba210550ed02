import { close, constants, openSync } from 'node:fs';
import { promisify } from 'node:util';
import { isNearlyFull } from '../disk.js';
import { PROJECT } from '../environment.js';
import type { Exceeded, Limits } from '../limits.js';
import { MEMORY_MOUNTS } from './mounts.js';
import { processUsage, whileAlive } from './processes.js';
import { WriteMeter } from './write-meter.js';

export interface MonitoredStep {
  /** The sandbox's first process, as the host numbers it. */
  pid: number;
  /** The host folder that receives the step's writes. Without one, they stay in memory. */
  folder?: string;
}

const POLL_MILLISECONDS = 100;
/** Between searches for a step's files. A large build has thousands, so the pause grows with what a search costs. */
const PAUSE_MILLISECONDS = { least: 500, most: 5000 };
const PAUSE_PER_COST = 50;

/**
 * Polls what a sandbox uses. Make it before the command starts, while the sandbox is still as we built it.
 * A limit on address space would stop ASan from starting, and cgroups need privileges.
 */
export class UsageMonitor {
  /** The host's disk ran out at some time during the step. */
  sawFullDisk = false;
  readonly #held = new Map<string, number>();
  readonly #timer: NodeJS.Timeout;
  readonly #writes: WriteMeter;

  constructor(
    private readonly watched: MonitoredStep,
    private readonly limits: Limits,
    stop: (why: Exceeded) => void,
  ) {
    const { folder } = watched;
    const inMemory = folder ? MEMORY_MOUNTS : [...MEMORY_MOUNTS, PROJECT];
    try {
      const memoryMounts = inMemory.map((mount) => this.hold(mount));
      this.#writes = new WriteMeter({ proc: this.hold('/proc'), memoryMounts, folder }, limits.diskBytes);
    } catch (error) {
      void this.close();
      throw error;
    }
    let nextSearch = performance.now() + PAUSE_MILLISECONDS.least;
    this.#timer = setInterval(() => {
      const started = performance.now();
      const isDue = started >= nextSearch;
      const exceeded = whileAlive(() => this.#findExceeded(isDue));
      if (isDue) nextSearch = started + pauseAfter(performance.now() - started);
      if (exceeded) stop(exceeded);
    }, POLL_MILLISECONDS);
  }

  /** A host path to one of the sandbox's mounts. It outlives the sandbox, until `close`. */
  hold(mount: string): string {
    if (!this.#held.has(mount)) {
      this.#held.set(mount, openSync(`/proc/${this.watched.pid}/root${mount}`, constants.O_DIRECTORY));
    }
    return `/proc/self/fd/${this.#held.get(mount)}/.`;
  }

  /** After the step, so that writing too much between two polls is no way round the limit. */
  checkAfterEnd(): Exceeded | undefined {
    return this.#findExceeded(true);
  }

  /** Letting go of a mount's last descriptor waits for the kernel to take it down, so it is done off the main thread. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    const descriptors = [...this.#held.values()];
    this.#held.clear();
    await Promise.allSettled(descriptors.map((descriptor) => promisify(close)(descriptor)));
  }

  #findExceeded(searchesFiles: boolean): Exceeded | undefined {
    const { folder } = this.watched;
    const { threads, memoryBytes } = processUsage(this.hold('/proc'));
    if (threads >= this.limits.processes) return 'process-limit';
    if (memoryBytes > this.limits.memoryBytes) return 'memory-limit';
    if (folder) this.sawFullDisk ||= isNearlyFull(folder);
    return this.#writes.isOverLimit(searchesFiles) ? 'disk-limit' : undefined;
  }
}

function pauseAfter(cost: number): number {
  return Math.min(Math.max(PAUSE_PER_COST * cost, PAUSE_MILLISECONDS.least), PAUSE_MILLISECONDS.most);
}
