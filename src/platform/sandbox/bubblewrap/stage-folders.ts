import { chmodSync, mkdirSync, rmdirSync, symlinkSync, truncateSync, unlinkSync, writeFileSync } from 'node:fs';
import { isOutOfSpace } from '../../../lib/errors.js';
import { lstatIfThere, removeTreeNow } from '../../../lib/files.js';
import { countWhere } from '../../../lib/groups.js';
import { temporaryFolder } from '../../host/cache.js';
import { diskFull, scratchLost } from '../disk.js';
import type { Edit } from '../edits.js';

export type StageEntry = Pick<Edit & { kind: 'write' }, 'mode' | 'content'> | { mode: 'folder'; content?: undefined };

/** By path. A folder comes before what it holds. */
export type StageEntries = Map<string, StageEntry>;

interface StageFolder {
  path: string;
  entries: StageEntries;
}

const MOST_KEPT = 32;
const MOST_KEPT_BYTES = 2 * 1024 * 1024;

/** The one that has been idle longest comes first. */
const idle = new Set<StageFolder>();

/**
 * Lends a folder that holds exactly these entries, and that `use` must not change. Most steps lay down nearly what an
 * earlier one did, so folders are used again, and only the difference is written.
 */
export async function withStageFolder<T>(entries: StageEntries, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = takeNearest(entries);
  try {
    refill(folder, entries);
    const result = await use(folder.path);
    if (!isIntact(folder)) throw scratchLost();
    if (isWorthKeeping(folder)) keep(folder);
    return result;
  } catch (error) {
    throw isOutOfSpace(error) ? diskFull() : error;
  } finally {
    if (!idle.has(folder)) removeTreeNow(folder.path);
  }
}

function keep(folder: StageFolder): void {
  idle.add(folder);
  for (const oldest of [...idle].slice(0, -MOST_KEPT)) {
    idle.delete(oldest);
    removeTreeNow(oldest.path);
  }
}

/** A folder that differs much is left for the kind of step that filled it, which would soon need it back. */
function takeNearest(wanted: StageEntries): StageFolder {
  let nearest: StageFolder | undefined;
  let fewestChanges = wanted.size / 4;
  for (const folder of idle) {
    const shared = countWhere(wanted, ([path]) => folder.entries.has(path));
    const changes = folder.entries.size + wanted.size - 2 * shared;
    if (changes > fewestChanges) continue;
    nearest = folder;
    fewestChanges = changes;
  }
  if (nearest) {
    idle.delete(nearest);
    if (isIntact(nearest)) return nearest;
    removeTreeNow(nearest.path);
  }
  const path = temporaryFolder();
  chmodSync(path, 0o755);
  return { path, entries: new Map() };
}

/** A server runs for weeks, and the system may clean old files out of the scratch folder. */
function isIntact({ path, entries }: StageFolder): boolean {
  return [...entries].every(([name, { content }]) => {
    const stats = lstatIfThere(`${path}/${name}`);
    return content ? stats?.size === content.length : stats?.isDirectory();
  });
}

function refill(folder: StageFolder, wanted: StageEntries): void {
  const before = folder.entries;
  for (const [path, entry] of [...before].reverse()) {
    if (canBecome(entry, wanted.get(path))) continue;
    if (entry.mode === 'folder') rmdirSync(`${folder.path}/${path}`);
    else unlinkSync(`${folder.path}/${path}`);
  }
  for (const [path, entry] of wanted) {
    const old = before.get(path);
    if (!canBecome(entry, old)) create(`${folder.path}/${path}`, entry);
    else if (entry.content && !isSame(entry, old)) overwrite(`${folder.path}/${path}`, entry.content);
  }
  folder.entries = wanted;
}

function canBecome(entry: StageEntry, other: StageEntry | undefined): boolean {
  return entry.mode === 'symlink' ? isSame(entry, other) : entry.mode === other?.mode;
}

/** In place, because removing a file or emptying it first costs several times as much. */
function overwrite(path: string, content: Buffer): void {
  writeFileSync(path, content, { flag: 'r+' });
  truncateSync(path, content.length);
}

function create(path: string, { mode, content }: StageEntry): void {
  if (mode === 'folder') mkdirSync(path);
  else if (mode === 'symlink') symlinkSync(content, path);
  else writeFileSync(path, content, { flag: 'wx' });
  if (mode !== 'symlink') chmodSync(path, mode === 'file' ? 0o644 : 0o755);
}

function isSame(entry: StageEntry, other: StageEntry | undefined): boolean {
  if (entry.mode !== other?.mode) return false;
  return entry.content === other.content || (entry.content as Buffer).equals(other.content as Buffer);
}

function isWorthKeeping({ entries }: StageFolder): boolean {
  const bytes = [...entries.values()].reduce((sum, { content }) => sum + (content?.length ?? 0), 0);
  return bytes <= MOST_KEPT_BYTES;
}
