import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './cache.js';

/**
 * Gives a folder that holds these files, which anyone may read. They are written at the first call, and again if one is
 * lost: a server runs for weeks, and the scratch folder may be cleaned meanwhile.
 */
export function scratchFiles(contents: () => Record<string, string | Buffer>): () => string {
  let folder: string | undefined;
  let paths: string[] = [];
  return () => {
    if (folder !== undefined && paths.every((path) => existsSync(path))) return folder;
    const fresh = temporaryFolder();
    paths = Object.entries(contents()).map(([name, content]) => writeReadable(join(fresh, name), content));
    folder = fresh;
    return folder;
  };
}

function writeReadable(path: string, content: string | Buffer): string {
  writeFileSync(path, content);
  chmodSync(path, 0o644);
  return path;
}
