import type { Clients } from '../platform/toolchains/clients.js';
import type { InstallContext } from './package-manager.js';

/** Where releases come from: `source: { NAME: RELEASE }`. Several package managers may share one. */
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
  fetch(release: string, pin: string | undefined, folder: string, clients: Clients): Promise<string>;
  /** The newest stable version below this one. Not for a registry whose releases hold no tests. */
  findVersionBefore?(name: string, version: string, clients: Clients): Promise<string | undefined>;
  locks?: LockFormat;
}

/**
 * `dependencies: { NAME: FOLDER }`. It belongs to the registry and not to a package manager, since a case of any
 * language may have such a folder, and its files are checked before the project is fetched.
 */
export interface LockFormat {
  description: string;
  /** What the folder must hold. Their content is part of the case's digest. */
  files: readonly string[];
  /** What is installed is the same with every toolchain. */
  isPortable?: boolean;
  /** Runs once per case, before `setup`. Everything that the offline steps need must end up in the tree. */
  install(lockFolder: string, context: InstallContext): Promise<void>;
}
