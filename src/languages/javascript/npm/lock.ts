import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import type { LockRequest } from '../../package-manager.js';
import { parseManifest, stringsIn } from '../package-json.js';
import { writeLockFile } from './client.js';

/** Locks what the project needs to run, and only those test tools that are asked for: all of them take minutes. */
export async function lockPackages({ tree, packages, target }: LockRequest): Promise<void> {
  const manifest = parseManifest(fileIn(folderTree(tree), 'package.json'));
  const tools = packages.map((entry) => {
    const [, name = entry, range] = /^(@?[^@]+)@(.+)$/.exec(entry) ?? [];
    return [name, range ?? stringsIn(manifest, 'devDependencies').get(name) ?? 'latest'];
  });
  const dependencies = Object.fromEntries([...stringsIn(manifest, 'dependencies'), ...tools].sort());
  writeFileSync(
    join(target, 'package.json'),
    `${JSON.stringify({ name: 'case-dependencies', private: true, dependencies }, null, 2)}\n`,
  );
  await writeLockFile(target);
}
