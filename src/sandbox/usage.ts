import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfThere, walk } from '../support/files.js';
import type { Exceeded, Limits } from './limits.js';

export interface Watched {
  /** The sandbox's first process, as the host numbers it. */
  pid: number;
  /** Mount points inside the sandbox whose files live in memory. */
  memoryMounts: readonly string[];
  /** The host folder that receives the step's writes, and its size before the step. */
  folder?: { path: string; startBytes: number };
}

const POLL_MILLISECONDS = 100;
const POLLS_PER_FOLDER_WALK = 10;
const BYTES_PER_ENTRY = 1024;

/**
 * Polls what a sandbox uses, until the returned function is called.
 * A limit on address space would stop ASan from starting, and cgroups need privileges.
 */
export function watchUsage(watched: Watched, limits: Limits, stop: (why: Exceeded) => void): () => void {
  const root = `/proc/${watched.pid}/root`;
  let polls = 0;
  let folderBytes = 0;
  const timer = setInterval(() => {
    const { threads, memoryBytes } = processUsage(`${root}/proc`);
    if (watched.folder && ++polls % POLLS_PER_FOLDER_WALK === 0) {
      folderBytes = sizeOf(watched.folder.path) - watched.folder.startBytes;
    }
    const diskBytes = watched.memoryMounts.reduce((sum, mount) => sum + mountUsage(root + mount), folderBytes);
    if (threads >= limits.processes) stop('process-limit');
    else if (memoryBytes > limits.memoryBytes) stop('memory-limit');
    else if (diskBytes >= limits.diskBytes) stop('disk-limit');
  }, POLL_MILLISECONDS);
  return () => clearInterval(timer);
}

export function sizeOf(folder: string): number {
  let bytes = 0;
  for (const { path } of walk(folder)) bytes += (lstatIfThere(join(folder, path))?.blocks ?? 0) * 512 + BYTES_PER_ENTRY;
  return bytes;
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

function mountUsage(path: string): number {
  const stats = whileAlive(() => statfsSync(path));
  return stats ? (stats.blocks - stats.bfree) * stats.bsize + (stats.files - stats.ffree) * BYTES_PER_ENTRY : 0;
}

/** Any file of /proc can vanish between two calls, with one of several errors. */
export function whileAlive<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
