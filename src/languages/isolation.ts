import type { FileChange, FileTree } from '../lib/diff/changes.js';
import type { Edit } from '../platform/sandbox/edits.js';
import type { Cover } from '../platform/sandbox/step.js';
import type { RegistryName } from './registries.js';

/** Keeps a project and what is installed around it from standing in for each other. */
export interface Isolation {
  /** Takes other copies of the project out of the sight of this patch's build and checks. */
  hideCopies?(changes: readonly FileChange[]): Promise<Hidden>;
  /** The changed files that a runner would load ahead of the project, or in place of a part of the tests or itself. */
  findStandIns?(changes: readonly FileChange[]): Promise<string[]>;
}

export interface Hidden {
  /** To what is installed in the tree. */
  edits?: Edit[];
  /** What the toolchain would show. */
  covers?: Cover[];
  env?: Record<string, string>;
}

/** A prepared project, and how it is tested. */
export interface TestedProject {
  base: FileTree;
  /** The same on the host, with what is installed in it. */
  folder: string;
  /** Where the files that a step sees outside the project lie on the host. Empty, unless they are an image's. */
  systemRoot: string;
  /** The registries whose packages the case locks. */
  locked: readonly RegistryName[];
  /** The build and the checks. */
  commands: readonly string[];
  /** The paths that the reference fix changes. Empty where there is none. */
  fixed: readonly string[];
  isProtected(path: string): boolean;
  /** The texts of the tests and the runner's settings, the checks' own files among them, by path. */
  tests(): ReadonlyMap<string, string>;
  /** What a command prints in the unpatched project, in the sandbox. It runs once. */
  ask(command: string): Promise<string>;
}

export function removal(path: string): Edit {
  return { kind: 'remove', path };
}
