import type { FileTree } from '../../lib/diff/changes.js';
import type { Step, StepResult } from './step.js';

/** A project as it stood at one time. Any number of steps can start from it, and none of them changes it. */
export interface Snapshot {
  /**
   * Reads what stands at each of the `changedPaths`. Other paths may be absent, except in an opened folder.
   * The content is untrusted.
   */
  files: FileTree;
  /** What the step that made it wrote or removed. A removed folder may stand for all below it. */
  changedPaths(): readonly string[];
  /** Frees what the step wrote. Discard the snapshots that were made from this one first. */
  discard(): Promise<void>;
}

export interface KeptStep {
  result: StepResult;
  snapshot: Snapshot;
}

export interface BackendInfo {
  name: string;
  version: string;
  /** A step starts without a copy of the project. */
  overlay: boolean;
  /** We are root, and a step runs as another user, who must own the project's files. */
  dropsRoot: boolean;
  /** What this machine keeps the back end from doing, for `doctor` to show. */
  warnings: string[];
}

/** Isolates one step. Each method that runs one throws MachineError unless its command really ran. */
export interface SandboxBackend {
  info: BackendInfo;
  /** Readies a host folder for `open`, and lets the step change it in place. No other step has a network. */
  setUp(folder: string, step?: Step): Promise<StepResult | undefined>;
  /** The folder stays the caller's: discarding its snapshot removes nothing. */
  open(folder: string): Snapshot;
  /** Throws the step's writes away. */
  run(from: Snapshot, step: Step): Promise<StepResult>;
  runAndKeep(from: Snapshot, step: Step): Promise<KeptStep>;
}
