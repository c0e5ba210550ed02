import { createHash } from 'node:crypto';
import type { FileState } from './changes.js';

/** Whether an id from an `index` line, which may be abbreviated, stands for this file. Zeros stand for no file. */
export function isBlobOf(id: string, file: FileState | null): boolean {
  if (!file) return /^0+$/.test(id);
  return ['sha1', 'sha256'].some((algorithm) =>
    createHash(algorithm).update(`blob ${file.content.length}\0`).update(file.content).digest('hex').startsWith(id),
  );
}
