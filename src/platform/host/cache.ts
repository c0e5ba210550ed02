import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, renameSync, utimesSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { errorCode, isOutOfSpace, MachineError, messageOf } from '../../lib/errors.js';
import { removeTree, removeTreeNow, unlessGone } from '../../lib/files.js';
import { sha256 } from '../../lib/hash.js';
import { once, remember } from '../../lib/memo.js';

/** Downloads and prepared projects belong to the user, not to a store. */
export function cacheRoot(): string {
  const { PATCHASSAY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(PATCHASSAY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'patchassay'));
}

export function scratchRoot(): string {
  return resolve(process.env.PATCHASSAY_SCRATCH || join(cacheRoot(), 'scratch'));
}

const OWN_FOLDER = /^patchassay-(\w{8})-(\d+)-/;

const filling = new Map<string, Promise<string>>();

/** A folder of the cache, filled on first use. It appears whole or not at all, also when two runs race. */
export async function cachedFolder(
  kind: string,
  key: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const home = join(cacheRoot(), kind, key.slice(0, 32));
  if (existsSync(home)) return markUsed(home);
  return remember(filling, home, () => fillAndPublish(home, fill).finally(() => filling.delete(home)));
}

/** Pruning goes by this date. A cache that cannot be written can still be read. */
function markUsed(home: string): string {
  try {
    utimesSync(home, new Date(), new Date());
  } catch {
    // Read-only, or another user's.
  }
  return home;
}

/** Whether another process of ours may be working from the cache. */
export function isCacheInUse(): boolean {
  return [scratchRoot(), join(cacheRoot(), 'scratch')]
    .flatMap((root) => unlessGone(() => readdirSync(root)) ?? [])
    .some((name) => {
      const [, space, pid] = OWN_FOLDER.exec(name) ?? [];
      if (space === undefined) return false;
      // Of a process on another machine, nothing can be known.
      if (space !== processSpace()) return true;
      return Number(pid) !== process.pid && isAlive(Number(pid));
    });
}

async function fillAndPublish(home: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const draft = temporaryFolder(join(cacheRoot(), 'scratch'));
  try {
    await fill(draft);
    mkdirSync(dirname(home), { recursive: true, mode: 0o700 });
    try {
      renameSync(draft, home);
    } catch (error) {
      if (!existsSync(home)) throw error;
    }
    return home;
  } finally {
    await removeTree(draft);
  }
}

const ownFolders = new Map<string, string>();

/** A new private folder that goes away with this process, or with the next run if this one is killed. */
export function temporaryFolder(root: string = scratchRoot()): string {
  const own = remember(ownFolders, root, () => makeProcessFolder(root));
  mkdirSync(own, { recursive: true, mode: 0o700 });
  return mkdtempSync(`${own}/`);
}

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>, root?: string): Promise<T> {
  const folder = temporaryFolder(root);
  try {
    return await use(folder);
  } finally {
    await removeTree(folder);
  }
}

// A process id means something only on one machine and in one namespace, and the cache may be shared.
const processSpace = once(() =>
  sha256(`${hostname()} ${unlessGone(() => readlinkSync('/proc/self/ns/pid'))}`).slice(0, 8),
);

const removeOwnFoldersAtExit = once(() =>
  process.on('exit', () => {
    for (const folder of ownFolders.values()) removeIfPossible(folder);
  }),
);

function makeProcessFolder(root: string): string {
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(root)) {
      const [, space, pid] = OWN_FOLDER.exec(name) ?? [];
      if (space === processSpace() && !isAlive(Number(pid))) removeIfPossible(join(root, name));
    }
    removeOwnFoldersAtExit();
    return mkdtempSync(join(root, `patchassay-${processSpace()}-${process.pid}-`));
  } catch (error) {
    if (isOutOfSpace(error)) throw error;
    const variable = root === join(cacheRoot(), 'scratch') ? 'PATCHASSAY_CACHE' : 'PATCHASSAY_SCRATCH';
    const advice = `Set ${variable} to a folder that you can write to.`;
    throw new MachineError('cache-unusable', `${messageOf(error)}. ${advice}`, { cause: error });
  }
}

function removeIfPossible(folder: string): void {
  try {
    removeTreeNow(folder);
  } catch {
    // It is another user's, or still in use. A later run tries again.
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
