import { join } from 'node:path';
import { lstatIfThere } from '../../../lib/files.js';
import type { Cover } from '../step.js';

/** An empty folder over a folder, and a device over a file, which neither Python nor a compiler takes for a source. */
export function coverArguments(covers: readonly Cover[], root = ''): string[] {
  return covers.flatMap(({ path, except = [] }) => {
    const stats = lstatIfThere(root + path);
    if (stats?.isFile()) return ['--ro-bind', '/dev/null', path];
    // A mount over a link would hide what it leads to.
    if (!stats?.isDirectory()) return [];
    const kept = except.flatMap((name) => ['--ro-bind-try', join(root + path, name), join(path, name)]);
    return ['--tmpfs', path, ...kept, '--remount-ro', path];
  });
}
