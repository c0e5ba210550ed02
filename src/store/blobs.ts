import { gunzipSync, gzipSync } from 'node:zlib';
import { sha256 } from '../lib/hash.js';
import type { Database } from './database.js';
import { storeFault } from './faults.js';

/** Stores a log, a diff or a submission once, and returns its hash. */
export function putBlob(database: Database, text: string): string {
  const hash = sha256(text);
  if (!database.first('SELECT 1 FROM blobs WHERE hash = ?', hash)) {
    database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', hash, gzipSync(text));
  }
  return hash;
}

export function getBlob(database: Database, hash: string): string {
  const row = database.first<{ gzipped: Buffer }>('SELECT gzipped FROM blobs WHERE hash = ?', hash);
  if (!row) throw storeFault('store-damaged', database.folder, `it has lost the text ${hash}`);
  return database.decode(() => gunzipSync(row.gzipped).toString());
}
