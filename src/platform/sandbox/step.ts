import type { Edit } from './edits.js';
import type { Exceeded, Limits } from './limits.js';

/** One command, with all that it may see and use. */
export interface Step {
  command: string;
  edits: readonly Edit[];
  /** Text files by their paths, shown read-only under ATTACHED, outside the project. */
  attached?: Readonly<Record<string, string>>;
  /** Added to the fixed environment. */
  env: Readonly<Record<string, string>>;
  /** A shell pattern. Its files are removed before the command, and returned after it. */
  collect?: string;
  /** Counted from the start of the command. */
  timeoutSeconds: number;
  limits: Limits;
  /** An unpacked image to show in place of the machine's system folders. */
  root?: string;
  /** Host paths to show read-only, where they stand. */
  shown: readonly string[];
  /** Host folders that must stay out of sight even when they lie inside a shown one. */
  hidden: readonly string[];
  covers?: readonly Cover[];
  /** Ends the step, which then gives no result. */
  signal?: AbortSignal;
  /** The sandbox is built at once, and only its command waits for this. */
  inSlot?: Slots;
}

/** Starts work when there is room for it. */
export type Slots = <T>(work: () => Promise<T>) => Promise<T>;

/** A file or folder outside the project, by its path in the step, that the step must not be able to read. */
export interface Cover {
  path: string;
  /** The names in such a folder that stay. */
  except?: readonly string[];
}

export interface StepResult {
  exceeded?: Exceeded;
  /** 128 plus the signal's number for a crash. Null when the step broke a limit. */
  status: number | null;
  stdout: string;
  stderr: string;
  collected: string;
  seconds: number;
  /** patchassay stood still for a while, so no limit held and nothing read the output. `seconds` leaves that out. */
  wasPaused?: boolean;
}
