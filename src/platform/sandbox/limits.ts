const MIB = 1024 * 1024;

/** What one sandboxed step may use. Its time limit comes from the case. */
export interface Limits {
  memoryBytes: number;
  /** Threads count too. */
  processes: number;
  /** What the step writes, in the project and in /tmp. */
  diskBytes: number;
  /** Standard output and standard error together. */
  outputBytes: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  memoryBytes: 4096 * MIB,
  processes: 1024,
  diskBytes: 2048 * MIB,
  outputBytes: 64 * MIB,
};

/** So many are built while others run their commands. Building one can take longer than a short command. */
export const SANDBOXES_AHEAD = 2;

export type Exceeded = 'timeout' | 'memory-limit' | 'process-limit' | 'disk-limit' | 'output-limit';
