import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, renameSync, utimesSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { errorCode, isOutOfSpace, MachineError, messageOf } from '../../lib/errors.js';
import { isWithin, removeTree, removeTreeNow, unlessGone } from '../../lib/files.js';
import { sha256 } from '../../lib/hash.js';
import { once, remember } from '../../lib/memo.js';
import { sealEntry, verifyEntry } from './cache-entry.js';

/** Downloads and prepared projects belong to the user, not to a store. */
export function cacheRoot(): string {
  const { PATCHASSAY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(PATCHASSAY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'patchassay'));
}

export function scratchRoot(): string {
  return resolve(process.env.PATCHASSAY_SCRATCH || join(cacheRoot(), 'scratch'));
}

const OWN_FOLDER = /^patchassay-(\w{8})-(\d+)-/;

const opening = new Map<string, Promise<CacheEntry>>();

/** One filling of a folder of the cache. */
export interface CacheEntry {
  folder: string;
  /** False once a file of it is lost or cut short, also if it has been filled again since. */
  isIntact(): boolean;
}

/** Filled on first use, and again when it is damaged. It appears whole or not at all, also when two runs race. */
export function cachedEntry(kind: string, key: string, fill: (folder: string) => Promise<void>): Promise<CacheEntry> {
  const home = entryFolder(kind, key);
  return remember(opening, home, () => openEntry(home, fill).finally(() => opening.delete(home)));
}

export function entryFolder(kind: string, key: string): string {
  // The suffix keeps these apart from the entries of versions that write no manifest, and may share the cache.
  return join(cacheRoot(), kind, `${key.slice(0, 32)}-2`);
}

export async function cachedFolder(
  kind: string,
  key: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  return (await cachedEntry(kind, key, fill)).folder;
}

async function openEntry(home: string, fill: (folder: string) => Promise<void>): Promise<CacheEntry> {
  const id = verifyEntry(home) ?? (await refill(home, fill));
  markUsed(home);
  return { folder: home, isIntact: () => verifyEntry(home) === id };
}

/** Pruning goes by this date, and spares recent entries while a process of ours has a folder in the cache's `scratch`. */
function markUsed(home: string): void {
  try {
    utimesSync(home, new Date(), new Date());
    ownFolderIn(join(cacheRoot(), 'scratch'));
  } catch {
    // A cache that is read-only, or another user's, is still a cache.
  }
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

/** Returns the id of the entry, which may be that of another run that was quicker. */
async function refill(home: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const draft = temporaryFolder(join(cacheRoot(), 'scratch'));
  try {
    await fill(draft);
    const id = sealEntry(draft);
    writingTo(home, () => mkdirSync(dirname(home), { recursive: true, mode: 0o700 }));
    const published = verifyEntry(home);
    if (published !== undefined) return published;
    await removeEntry(home);
    return publish(draft, home) ?? id;
  } catch (error) {
    throw isOutOfSpace(error) ? folderFault(error, home) : error;
  } finally {
    await removeTree(draft);
  }
}

/** Returns the id of another run's entry, if that took the place first. */
function publish(draft: string, home: string): string | undefined {
  try {
    renameSync(draft, home);
    return undefined;
  } catch (error) {
    const id = verifyEntry(home);
    if (id === undefined) throw folderFault(error, home);
    return id;
  }
}

/** It is moved first, so that no run finds half an entry. */
export async function removeEntry(home: string): Promise<void> {
  if (!existsSync(home)) return;
  const moveAway = async (bin: string): Promise<void> => {
    try {
      renameSync(home, join(bin, 'entry'));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw folderFault(error, home);
    }
  };
  await withTemporaryFolder(moveAway, join(cacheRoot(), 'scratch'));
}

const ownFolders = new Map<string, string>();

/** A new private folder that goes away with this process, or with the next run if this one is killed. */
export function temporaryFolder(root: string = scratchRoot()): string {
  const own = ownFolderIn(root);
  return writingTo(root, () => {
    mkdirSync(own, { recursive: true, mode: 0o700 });
    return mkdtempSync(`${own}/`);
  });
}

/** Whether the path lies in a folder from `temporaryFolder`. */
export function isTemporary(path: string): boolean {
  return [...ownFolders.values()].some((own) => path.startsWith(`${own}/`));
}

function ownFolderIn(root: string): string {
  return remember(ownFolders, root, () => writingTo(root, () => makeProcessFolder(root)));
}

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>, root?: string): Promise<T> {
  const folder = temporaryFolder(root);
  try {
    return await use(folder);
  } catch (error) {
    throw isOutOfSpace(error) ? folderFault(error, root ?? scratchRoot()) : error;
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
  mkdirSync(root, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(root)) {
    const [, space, pid] = OWN_FOLDER.exec(name) ?? [];
    if (space === processSpace() && !isAlive(Number(pid))) removeIfPossible(join(root, name));
  }
  removeOwnFoldersAtExit();
  return mkdtempSync(join(root, `patchassay-${processSpace()}-${process.pid}-`));
}

/** Names the folder, and the variable that moves it. */
function folderFault(error: unknown, root: string): MachineError {
  const isInCache = isWithin(cacheRoot(), root);
  const name = isInCache ? `the cache ${cacheRoot()}` : `the scratch folder ${root}`;
  const variable = isInCache ? 'PATCHASSAY_CACHE' : 'PATCHASSAY_SCRATCH';
  const options = { cause: error };
  if (isOutOfSpace(error)) {
    return new MachineError(
      'disk-full',
      `the disk under ${name} is full; free some space, or set ${variable}`,
      options,
    );
  }
  const advice = `Set ${variable} to a folder that you can write to.`;
  return new MachineError('cache-unusable', `${name} cannot be written (${messageOf(error)}). ${advice}`, options);
}

function writingTo<T>(root: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw folderFault(error, root);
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
