import { close, constants, openSync, readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { isNearlyFull, measureFolder, usedBytes } from '../disk.js';
import { PROJECT } from '../environment.js';
import type { Exceeded, Limits } from '../limits.js';
import { MEMORY_MOUNTS } from './mounts.js';

export interface MonitoredStep {
  /** The sandbox's first process, as the host numbers it. */
  pid: number;
  /** The host folder that receives the step's writes. Without one, they stay in memory. */
  folder?: string;
}

const POLL_MILLISECONDS = 100;
const POLLS_PER_FOLDER_WALK = 5;

/**
 * Polls what a sandbox uses. Make it before the command starts, while the sandbox is still as we built it.
 * A limit on address space would stop ASan from starting, and cgroups need privileges.
 */
export class UsageMonitor {
  /** The host's disk ran out at some time during the step. */
  sawFullDisk = false;
  readonly #held = new Map<string, number>();
  readonly #timer: NodeJS.Timeout;
  readonly #start = { folderBytes: 0, diskBytes: 0 };
  /** Mount points inside the sandbox whose files live in memory. */
  readonly #memoryMounts: readonly string[];
  #folderBytes = 0;

  constructor(
    private readonly watched: MonitoredStep,
    private readonly limits: Limits,
    stop: (why: Exceeded) => void,
  ) {
    const { folder } = watched;
    this.#memoryMounts = folder ? MEMORY_MOUNTS : [...MEMORY_MOUNTS, PROJECT];
    try {
      for (const mount of ['/proc', PROJECT, ...MEMORY_MOUNTS]) this.hold(mount);
      if (folder) this.#start = { folderBytes: measureFolder(folder) ?? 0, diskBytes: usedBytes(folder) };
    } catch (error) {
      void this.close();
      throw error;
    }
    let polls = 0;
    this.#timer = setInterval(() => {
      polls++;
      const exceeded = whileAlive(() => this.#findExceeded(polls % POLLS_PER_FOLDER_WALK === 0));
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

  #findExceeded(walksFolder: boolean): Exceeded | undefined {
    const { folder } = this.watched;
    const { threads, memoryBytes } = processUsage(this.hold('/proc'));
    if (threads >= this.limits.processes) return 'process-limit';
    if (memoryBytes > this.limits.memoryBytes) return 'memory-limit';
    if (folder) this.sawFullDisk ||= isNearlyFull(folder);
    if (folder && walksFolder) this.#folderBytes = this.#measureGrowth(folder);
    const written = this.#memoryMounts.reduce((sum, mount) => sum + usedBytes(this.hold(mount)), this.#folderBytes);
    return written >= this.limits.diskBytes ? 'disk-limit' : undefined;
  }

  #measureGrowth(folder: string): number {
    const size = measureFolder(folder);
    // A step that hides its files answers for all that the disk has gained.
    if (size === undefined) return usedBytes(folder) - this.#start.diskBytes;
    return size - this.#start.folderBytes;
  }
}

function processUsage(proc: string): { threads: number; memoryBytes: number } {
  const usage = { threads: 0, memoryBytes: 0 };
  for (const pid of whileAlive(() => readdirSync(proc))?.filter((name) => /^\d+$/.test(name)) ?? []) {
    const status = whileAlive(() => readFileSync(`${proc}/${pid}/status`, 'utf8')) ?? '';
    const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
    usage.threads += field('Threads');
    usage.memoryBytes += (field('RssAnon') + field('RssShmem') + field('VmSwap')) * 1024;
  }
  return usage;
}

/** Any file of /proc can vanish between two calls, with one of several errors. */
export function whileAlive<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
