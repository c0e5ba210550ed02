import { readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ancestorsOf, unlessGone } from '../../../lib/files.js';
import { remember } from '../../../lib/memo.js';

/** A host folder that a step sees, and the path at which it sees it. */
export interface Visible {
  mount: string;
  target: string;
}

const MANY_SIBLINGS = 16;

const known = new WeakMap<readonly string[], HiddenFolders>();

/** Where a step would see the hidden folders. A suite has thousands, so each list is looked at once. */
export function placesToCover(hidden: readonly string[], visible: readonly Visible[]): string[] {
  const folders = remember(known, hidden, () => new HiddenFolders(hidden));
  folders.resolveMissing();
  const places = new Set(
    visible.flatMap(({ mount, target }) => folders.within(target).map((path) => join(mount, relative(target, path)))),
  );
  return [...places].filter((place) => !ancestorsOf(place).some((ancestor) => places.has(ancestor)));
}

export function resolveRealPath(path: string): string | undefined {
  return unlessGone(() => realpathSync.native(path));
}

class HiddenFolders {
  readonly #realPaths: string[] = [];
  readonly #byTarget = new Map<string, string[]>();
  #missing: readonly string[];

  constructor(paths: readonly string[]) {
    this.#missing = paths;
  }

  /** A folder may be made after the first step. */
  resolveMissing(): void {
    const missing: string[] = [];
    for (const path of this.#missing) {
      const realPath = resolveRealPath(path);
      if (realPath === undefined) missing.push(path);
      else this.#realPaths.push(realPath);
    }
    if (missing.length < this.#missing.length) this.#byTarget.clear();
    this.#missing = missing;
  }

  within(target: string): string[] {
    const inside = remember(this.#byTarget, target, () => this.#findWithin(target));
    // bubblewrap cannot cover a folder that has been removed since.
    return inside.filter((folder) => resolveRealPath(folder) !== undefined);
  }

  #findWithin(target: string): string[] {
    const prefix = join(target, '/');
    const byParent = new Map<string, string[]>();
    for (const folder of new Set(this.#realPaths)) {
      if (folder !== target && folder.startsWith(prefix)) remember(byParent, dirname(folder), () => []).push(folder);
    }
    return [...byParent].flatMap(([parent, folders]) =>
      parent !== target && isMostlyHidden(parent, folders.length) ? [parent] : folders,
    );
  }
}

/** Such a folder is a suite. It is covered whole, because each cover is a mount that every step pays for. */
function isMostlyHidden(parent: string, hiddenEntries: number): boolean {
  if (hiddenEntries < MANY_SIBLINGS) return false;
  const entries = unlessGone(() => readdirSync(parent)) ?? [];
  return hiddenEntries > entries.length / 2;
}
