import { randomBytes } from 'node:crypto';
import { lstatSync, readdirSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, MachineError } from '../../lib/errors.js';
import { removeTreeNow } from '../../lib/files.js';
import { scratchRoot, temporaryFolder } from '../host/cache.js';

/** Empty files take no blocks, and must not be free. */
const BYTES_PER_ENTRY = 1024;
const NEARLY_FULL_BYTES = 4 * 1024 * 1024;
const NEARLY_FULL_ENTRIES = 16;
const SLASH = Buffer.from('/');

/** Undefined when part of the folder is locked, or too deep to look into. Names are bytes: they need not be text. */
export function measureFolder(folder: string): number | undefined {
  let bytes = 0;
  const pending = [Buffer.from(folder)];
  for (let path = pending.pop(); path; path = pending.pop()) {
    try {
      const stats = lstatSync(path);
      bytes += (stats.isDirectory() ? 0 : stats.blocks * 512) + BYTES_PER_ENTRY;
      if (!stats.isDirectory()) continue;
      for (const name of readdirSync(path, 'buffer')) pending.push(Buffer.concat([path, SLASH, name]));
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return undefined;
    }
  }
  return bytes;
}

/** What a whole file system holds. */
export function usedBytes(mount: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(mount);
  return (blocks - bfree) * bsize + (files - ffree) * BYTES_PER_ENTRY;
}

export function freeBytes(path: string): number {
  const { bavail, bsize, files, ffree } = statfsSync(path);
  return files > 0 && ffree < NEARLY_FULL_ENTRIES ? 0 : bavail * bsize;
}

export function isNearlyFull(path: string): boolean {
  return freeBytes(path) < NEARLY_FULL_BYTES;
}

/** A quota does not show in the free space. */
export function refusesWrites(): boolean {
  let folder: string | undefined;
  try {
    folder = temporaryFolder();
    writeFileSync(join(folder, 'probe'), randomBytes(NEARLY_FULL_BYTES));
    return false;
  } catch {
    return true;
  } finally {
    if (folder) removeTreeNow(folder);
  }
}

export function diskFull(): MachineError {
  return new MachineError('disk-full', `the disk under ${scratchRoot()} is full; free some space and run again`);
}

export function scratchLost(): MachineError {
  return new MachineError('scratch-lost', `files under ${scratchRoot()} were removed while they were in use`);
}
