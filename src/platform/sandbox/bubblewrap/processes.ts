import { readdirSync, readFileSync } from 'node:fs';

export function listProcesses(proc: string): string[] {
  return whileAlive(() => readdirSync(proc))?.filter((name) => /^\d+$/.test(name)) ?? [];
}

export function processUsage(proc: string): { threads: number; memoryBytes: number } {
  const usage = { threads: 0, memoryBytes: 0 };
  for (const pid of listProcesses(proc)) {
    const field = readFields(`${proc}/${pid}/status`);
    usage.threads += field('Threads');
    usage.memoryBytes += (field('RssAnon') + field('RssShmem') + field('VmSwap')) * 1024;
  }
  return usage;
}

/** What all the machine's files in memory hold. */
export function sharedMemoryBytes(): number {
  return readFields('/proc/meminfo')('Shmem') * 1024;
}

function readFields(file: string): (name: string) => number {
  const text = whileAlive(() => readFileSync(file, 'utf8')) ?? '';
  return (name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}

/** Any file of /proc can vanish between two calls, with one of several errors. */
export function whileAlive<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
