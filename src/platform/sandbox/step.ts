import type { View } from './bubblewrap/mounts.js';
import type { Edit } from './edits.js';
import type { Exceeded } from './limits.js';

/** What this machine's bubblewrap and kernel can do. */
export interface Features {
  program: string;
  version: string;
  overlay: boolean;
  /** We are root, and give the step a real unprivileged user: root's own id would own /dev/null and escape process limits. */
  dropsRoot: boolean;
  /** No new user namespaces, and no kernel keyring. */
  filtersCalls: boolean;
  /** Address randomisation is off inside: with much of it, sanitized programs crash at random as they start. */
  fixedAddresses: boolean;
  /** The kernel itself caps /tmp and /dev/shm. */
  sizesMounts: boolean;
}

export interface Step extends View {
  command: string;
  edits: readonly Edit[];
  env: Readonly<Record<string, string>>;
  /** A shell pattern. Its files are removed before the command, and returned after it. */
  collect?: string;
  /** Counted from the start of the command. */
  timeoutSeconds: number;
}

export interface StepResult {
  exceeded?: Exceeded;
  /** 128 plus the signal's number for a crash. Null when the step broke a limit. */
  status: number | null;
  stdout: string;
  stderr: string;
  collected: string;
  seconds: number;
}

/** How the project is mounted, and where its writes go. */
export interface ProjectMount {
  args: string[];
  /** The host folder that receives the writes. Without one, they stay in memory. */
  folder?: string;
  /** Called when the step has ended, with a host path to the project as the step saw it last. */
  inspect?(project: string): void;
}

/** The descriptors that bubblewrap gets, after the three usual ones. */
export const CHANNELS = { ready: 3, collected: 4, info: 5, release: 6, filter: 7 } as const;
