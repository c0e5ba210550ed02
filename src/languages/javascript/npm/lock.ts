import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder } from '../../../platform/host/cache.js';
import type { Toolchain } from '../../../platform/toolchains/toolchain.js';
import type { BranchLock, BranchLockRequest, LockRequest } from '../../package-manager.js';
import { parseManifest, stringsIn } from '../package-json.js';
import { isRegistryDependency } from './added.js';
import { writeLockFile } from './client.js';

/** Locks what the project needs to run, and only those test tools that are asked for: all of them take minutes. */
export async function lockPackages({ tree, packages, target }: LockRequest, toolchain: Toolchain): Promise<void> {
  const manifest = parseManifest(fileIn(folderTree(tree), 'package.json'));
  const declaredTools = stringsIn(manifest, 'devDependencies');
  const tools = packages.map((entry) => withRange(entry, declaredTools));
  const dependencies = Object.fromEntries([...stringsIn(manifest, 'dependencies'), ...tools].sort());
  writeFileSync(
    join(target, 'package.json'),
    `${JSON.stringify({ name: 'case-dependencies', private: true, dependencies }, null, 2)}\n`,
  );
  await writeLockFile(toolchain, target);
}

export async function lockBranchPackages(request: BranchLockRequest, toolchain: Toolchain): Promise<BranchLock> {
  const { base } = request;
  const lockFile = fileIn(base, 'npm-shrinkwrap.json') ?? fileIn(base, 'package-lock.json');
  const lock = lockFile?.content.toString();
  const dependencies = await chooseDependencies(request, lock !== undefined);
  if (Object.keys(dependencies).length === 0) return { folder: undefined };
  const manifest = JSON.stringify({ name: 'gate-dependencies', private: true, dependencies });
  const folder = await cachedFolder('locks', contentKey(['npm', manifest, lock]), async (target) => {
    writeFileSync(join(target, 'package.json'), manifest);
    // npm keeps the versions of a lock file that it finds.
    if (lock) writeFileSync(join(target, 'package-lock.json'), lock);
    await writeLockFile(toolchain, target);
  });
  return { folder };
}

async function chooseDependencies(
  { base, head, testTools, build, packages }: BranchLockRequest,
  hasLock: boolean,
): Promise<Record<string, string>> {
  const baseTools = await readRegistryDependencies(base, 'devDependencies');
  const headTools = await readRegistryDependencies(head, 'devDependencies');
  const runtime = await readRegistryDependencies(base, 'dependencies');
  // All of a project's tools take minutes to resolve, so without a lock only those that the tests use are taken.
  const needsAll = hasLock || !testTools || build?.includes('npm run');
  return Object.fromEntries([
    ...[...headTools].filter(([name]) => !baseTools.has(name)),
    ...[...baseTools].filter(([name]) => needsAll || testTools.includes(name)),
    ...runtime,
    ...packages.map((entry) => withRange(entry, baseTools)),
  ]);
}

async function readRegistryDependencies(tree: FileTree, field: string): Promise<Map<string, string>> {
  const ranges = new Map<string, string>();
  for (const [name, range] of stringsIn(parseManifest(fileIn(tree, 'package.json')), field)) {
    if (await isRegistryDependency({ name, range })) ranges.set(name, range);
  }
  return ranges;
}

/** For `name@range`, or a name alone, which gets the range that the project declares. */
function withRange(entry: string, declared: ReadonlyMap<string, string>): [name: string, range: string] {
  const [, name = entry, range] = /^(@?[^@]+)@(.+)$/.exec(entry) ?? [];
  return [name, range ?? declared.get(name) ?? 'latest'];
}
