import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const sharedFile = (path) => fileURLToPath(new URL(`../../../shared/data/${path}`, import.meta.url));
export const sharedRows = (path) =>
  readFileSync(sharedFile(path), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
