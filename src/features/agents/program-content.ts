import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { lstatIfThere, walk } from '../../lib/files.js';
import { contentKey, sha256 } from '../../lib/hash.js';
import type { AgentOptions } from './options.js';
import type { Program } from './program.js';

const BYPRODUCTS = /(^|\/)(\.git|\.hg|\.svn|__pycache__)$/;

const OUTPUTS = /\.jsonl$|\/report\.(html|md)$/;

/** An agent is another agent once its script changes, or a file in a folder that the user mounts. */
export function fingerprintScripts(
  program: Program,
  { mounts = [], out }: Pick<AgentOptions, 'mounts' | 'out'>,
  hidden: readonly string[],
): string[] {
  const folders = mounts.map((mount) => resolve(mount));
  // What we write ourselves must not make each run a new one.
  const isOurs = (path: string): boolean =>
    path === resolve(out) || (dirname(path) === dirname(resolve(out)) && OUTPUTS.test(path));
  const fingerprint = (folder: string): string => {
    const enters = (path: string): boolean => !BYPRODUCTS.test(path) && !hidden.includes(join(folder, path));
    const files = [...walk(folder, enters)].filter(
      ({ path, kind }) => !kind.isDirectory() && !isOurs(join(folder, path)),
    );
    // Folders can be too large to read.
    return contentKey(
      files.map(({ path }) => {
        const stats = lstatIfThere(join(folder, path));
        return [path, stats?.size, stats?.mtimeMs];
      }),
    );
  };
  return program.mounts.flatMap((path) => {
    if (statSync(path).isFile()) return sha256(readFileSync(path));
    return folders.includes(path) ? fingerprint(path) : [];
  });
}
