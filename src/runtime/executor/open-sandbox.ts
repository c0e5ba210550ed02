import { cacheRoot } from '../../platform/host/cache.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import { Sandbox } from '../../platform/sandbox/sandbox.js';

/** What a command works with that holds answers, and that no step may therefore read. */
export interface AnswerSources {
  store?: { folder: string };
  /** All of the suite, and not only the selected cases: one case may hold the fix of another. */
  cases?: readonly { folder: string }[];
  /** A checkout, whose history holds the change that is being tested. */
  repository?: { root: string };
}

/** Every command gets its sandbox here. Throws MachineError when none works on this machine. */
export function openSandbox(limits: Limits, sources: AnswerSources = {}): Promise<Sandbox> {
  return Sandbox.open(limits, listAnswerFolders(sources));
}

export function listAnswerFolders({ store, cases = [], repository }: AnswerSources): string[] {
  const folders = [store?.folder, cacheRoot(), repository?.root, ...cases.map(({ folder }) => folder)];
  return folders.filter((folder) => folder !== undefined);
}
