import type { FileChange, FileTree } from '../lib/diff/changes.js';
import type { Edit } from '../platform/sandbox/edits.js';
import type { Language } from './language.js';

/** In the project's root. What a build changes here is put back before the checks. */
export const DEPENDENCIES = '.patchassay/dependencies';
/** In the project's root. A build may write here; like all its writes, they are gone for the next candidate. */
export const BUILD_CACHE = '.patchassay/cache';

/** What we know of one package registry and its languages. */
export interface Ecosystem {
  languages: readonly Language[];
  registry?: Registry;
  dependencies?: Dependencies;
  /** Runs once per case, before `setup`: fetches what the project's own manifest locks, and fills the build cache. */
  prepare?(preparation: Preparation): Promise<void>;
  /** The folders in which `prepare` leaves compiled code. */
  compiled?: readonly string[];
  additions?: Additions;
  /** Variables for every step of these languages. */
  environment?(): Record<string, string>;
  /** Patterns that no patch may change in a case of these languages, beyond those of every language. */
  protects?: { tests?: readonly string[]; runner?: readonly string[] };
}

/** `source: { NAME: RELEASE }`. */
export interface Registry {
  spelling: RegExp;
  /** Completes "must be ...". */
  hint: string;
  /** The field of a source that holds the release's hash. */
  pin: 'sha256' | 'integrity' | 'sum';
  /** Every source of this kind must have its pin. */
  needsPin: boolean;
  /**
   * Makes `folder`/tree, and throws MachineError `hash-mismatch` if the release does not have the pin given.
   * Returns the release's real pin. No code of the release may run outside the sandbox.
   */
  fetch(release: string, pin: string | undefined, folder: string): Promise<string>;
}

/** `dependencies: { NAME: FOLDER }`. */
export interface Dependencies {
  description: string;
  /** What the folder must hold. Their content is part of the case's digest. */
  lockFiles: readonly string[];
  /** Runs once per case, before `setup`. Everything that the offline steps need must end up in the tree. */
  install(installation: Installation): Promise<void>;
  /** Writes the lock files of a new case. */
  lock(request: LockRequest): Promise<void>;
}

export interface LockRequest {
  /** A copy of the project that may be changed. */
  tree: string;
  /** Its name and version, if it comes from this registry. */
  release: string | undefined;
  /** What the tests need besides. */
  packages: readonly string[];
  target: string;
}

export interface Installation {
  /** The case's folder of lock files. */
  manifests: string;
  /** The project, on the host. */
  tree: string;
  /** Not made yet. On the tree's disk, and removed afterwards. */
  workFolder: string;
}

interface Preparation extends Omit<Installation, 'manifests'> {
  /** Runs a command in the sandbox, in the tree, with a network. Throws MachineError if it fails. */
  runOnline(command: string): Promise<void>;
}

/** Dependencies that a patch adds to a manifest. */
export interface Additions {
  /** Their names. */
  addedBy(changes: readonly FileChange[]): string[];
  /** By name and version alone: no patched file meets a network. Throws UnavailablePackage. */
  fetch(changes: readonly FileChange[], host: AdditionHost): Promise<Packages>;
}

export interface AdditionHost {
  base: FileTree;
}

/** What a patch asks for, and is not given. */
export interface MissingDependencies {
  /** The tools refuse to run without one that they need, so only a failure may be due to it. */
  unfetched?: readonly string[];
  /** Another version stands in unnoticed, so a pass proves nothing either. */
  outdated?: readonly string[];
}

export interface Packages extends MissingDependencies {
  /** Made after the patch's own changes. */
  edits: Edit[];
  /** Of the versions that were resolved. Part of the result's key. */
  digests: string[];
}

/** The patch asked for a package that cannot be had. */
export class UnavailablePackage extends Error {}
