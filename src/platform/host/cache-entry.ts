import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfThere, unlessGone, walk } from '../../lib/files.js';
import { parsedObject } from '../../lib/json.js';

/** Written into an entry of the cache once it is whole. */
interface Manifest {
  /** Tells this filling from a later one at the same path. */
  id: string;
  /** Of the names and sizes of all that the entry holds. Hashing its bytes would take seconds for each case. */
  listing: string;
  /** Of the bytes of its small top files, which are our own records. After a crash one can be whole in size, and blank. */
  records?: string;
}

const MANIFEST = '.manifest.json';
const MAX_RECORD_BYTES = 1024 * 1024;

/** Returns the entry's id. */
export function sealEntry(folder: string): string {
  const manifest: Manifest = { id: randomUUID(), listing: digestListing(folder), records: digestRecords(folder) };
  writeFileSync(join(folder, MANIFEST), JSON.stringify(manifest));
  return manifest.id;
}

/** Undefined when the entry is gone, or a file of it was lost, added or cut short. */
export function verifyEntry(folder: string): string | undefined {
  const text = unlessGone(() => readFileSync(join(folder, MANIFEST), 'utf8'));
  const manifest = parsedObject(text ?? '') as Manifest | undefined;
  if (!manifest) return undefined;
  if (manifest.records !== undefined && manifest.records !== digestRecords(folder)) return undefined;
  return manifest.listing === digestListing(folder) ? manifest.id : undefined;
}

function digestListing(folder: string): string {
  const hash = createHash('sha256');
  for (const { path, kind } of walk(folder)) {
    if (path === MANIFEST) continue;
    const size = kind.isFile() ? lstatIfThere(join(folder, path))?.size : 'not a file';
    hash.update(`${path}\0${size}\0`);
  }
  return hash.digest('hex');
}

function digestRecords(folder: string): string {
  const hash = createHash('sha256');
  for (const { path, kind } of walk(folder, () => false)) {
    const file = join(folder, path);
    if (path === MANIFEST || !kind.isFile() || (lstatIfThere(file)?.size ?? 0) > MAX_RECORD_BYTES) continue;
    hash.update(unlessGone(() => readFileSync(file)) ?? '');
  }
  return hash.digest('hex');
}
