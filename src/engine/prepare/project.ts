import { chmodSync, cpSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Case } from '../../inputs/cases/schema.js';
import { fetchSource, isHistory } from '../../inputs/cases/sources/index.js';
import type { InstallContext, PackageManager } from '../../languages/package-manager.js';
import { defaultPackageManager, detectPackageManager } from '../../languages/package-managers.js';
import { REGISTRIES, REGISTRY_NAMES } from '../../languages/registries.js';
import type { LockFormat } from '../../languages/registry.js';
import { findToolchain, providerFor } from '../../languages/toolchains.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { removeTree, unlockTree, walk } from '../../lib/files.js';
import { contentKey, sha256 } from '../../lib/hash.js';
import { cachedEntry } from '../../platform/host/cache.js';
import { lastLines } from '../../platform/host/programs.js';
import type { Snapshot } from '../../platform/sandbox/backend.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import { outdateBuildProducts } from './build-products.js';
import {
  findSetupEffects,
  isInstalled,
  NO_READS,
  type SetupEffects,
  type SetupReads,
  watchReads,
} from './setup-effects.js';

/** A case's vulnerable source with its dependencies, after `setup` and before any build. */
export interface Project {
  folder: string;
  /** The same folder, for steps to start from. */
  snapshot: Snapshot;
  /** The files that came with the source, as opposed to installed or generated ones. */
  sourcePaths: string[];
  /** The source as it came. */
  source: FileTree;
  setup: SetupEffects;
  digest: string;
  toolchain: Toolchain;
  /** Undefined for a language that has none. */
  packageManager: PackageManager | undefined;
  /** Whether the cache still holds the folder as it was prepared. */
  isIntact(): boolean;
}

const SETUP_SECONDS = 3600;
/** Raise it when a cached project gains a file, or keeps one elsewhere. */
const ENTRY_FORMAT = 3;

/** One entry of a case's `dependencies`. */
interface LockFolder {
  path: string;
  format: LockFormat;
  /** The registry's name, and the hash of each file. */
  identity: string[];
}

interface InstallPlan {
  spec: Case;
  sandbox: Sandbox;
  toolchain: Toolchain;
  locks: readonly LockFolder[];
  /** The package manager that installs what the project's own files ask for. An image has done so already. */
  installer: PackageManager | undefined;
}

/** Prepares a case's project, once per user. */
export async function prepareProject(spec: Case, sandbox: Sandbox): Promise<Project> {
  const isImage = spec.source.image !== undefined;
  // First, so that a case whose toolchain is missing fetches nothing.
  const own = isImage ? undefined : await findToolchain(spec.language, providerFor(spec.toolchain));
  const source = await fetchSource(spec.source, spec.folder, own);
  const tools = own ?? (await findToolchain(spec.language, source.toolchains));
  const packageManager = detectPackageManager(spec.language, {
    tree: folderTree(source.folder),
    dir: spec.directory ?? '.',
  });
  const installer = isImage ? undefined : packageManager;
  const toolchain = { ...tools, env: { ...installer?.env, ...tools.env } };
  const locks = readLockFolders(spec);
  const digest = contentKey([
    source.digest,
    locks.map(({ identity }) => identity),
    spec.setup,
    ...listInstallSettings(spec),
  ]);
  const plan = { spec, sandbox, toolchain, locks, installer };

  const { folder: home, isIntact } = await cachedEntry('projects', cacheKey(digest, plan), async (folder) => {
    const tree = join(folder, 'tree');
    const sourcePaths = copySource(source.folder, tree);
    // What is installed goes here from the host, so it must not be a link of the source's making.
    if (!isImage) await removeTree(join(tree, '.patchassay'));
    writeFileSync(join(folder, 'sources.json'), JSON.stringify(sourcePaths));
    const reads = await installAndSetUp(plan, tree, join(folder, 'work'), sourcePaths);
    unlockTree(tree);
    const effects = findSetupEffects(folderTree(source.folder), tree, sourcePaths, reads);
    writeFileSync(join(folder, 'setup.json'), JSON.stringify(effects));
    await outdateBuildProducts(tree);
  });
  return {
    folder: join(home, 'tree'),
    snapshot: sandbox.openFolder(join(home, 'tree')),
    sourcePaths: JSON.parse(readFileSync(join(home, 'sources.json'), 'utf8')),
    source: folderTree(source.folder),
    setup: JSON.parse(readFileSync(join(home, 'setup.json'), 'utf8')),
    digest,
    toolchain,
    packageManager,
    isIntact,
  };
}

/** Empty for a case that has neither, so that its digest is the one that stores know. */
function listInstallSettings({ directory, install }: Case): unknown[] {
  return directory === undefined && install === undefined ? [] : [directory, install];
}

function readLockFolders(spec: Case): LockFolder[] {
  return REGISTRY_NAMES.flatMap((name) => {
    const folder = spec.dependencies?.[name];
    const format = REGISTRIES[name].locks;
    if (folder === undefined || !format) return [];
    const path = resolve(spec.folder, folder);
    const hashes = format.files.map((file) => sha256(readFileSync(join(path, file))));
    return [{ path, format, identity: [name, ...hashes] }];
  });
}

function cacheKey(digest: string, { spec, sandbox, toolchain, locks, installer }: InstallPlan): string {
  const dependsOnTools =
    (spec.setup ?? spec.install) !== undefined ||
    installer?.install !== undefined ||
    locks.some(({ format }) => !format.isPortable);
  const parts = [
    ENTRY_FORMAT,
    digest,
    dependsOnTools && toolchain.versions,
    process.getuid?.(),
    sandbox.info.dropsRoot,
  ];
  // A version of patchassay that does not know this manager caches the same project as the default one installs it.
  if (installer && installer !== defaultPackageManager(spec.language)) parts.push(installer.name);
  return contentKey(parts);
}

async function installAndSetUp(
  plan: InstallPlan,
  tree: string,
  workFolder: string,
  sourcePaths: readonly string[],
): Promise<SetupReads> {
  const { spec, sandbox, toolchain, locks, installer } = plan;
  const runOnline = async (what: string, command: string): Promise<void> => {
    const result = await sandbox.setUp(tree, { command, edits: [], timeoutSeconds: SETUP_SECONDS, toolchain });
    if (!result || result.status === 0) return;
    const how = result.exceeded ?? `exit status ${result.status}`;
    const reason = what === 'install' ? 'install-failed' : 'setup-failed';
    throw new MachineError(reason, `${what} failed (${how}): ${lastLines(result.stdout + result.stderr)}`);
  };
  const context: InstallContext = {
    tree,
    dir: spec.directory ?? '.',
    workFolder,
    toolchain,
    runOnline: (command) => runOnline('preparing the project', command),
  };
  for (const { path, format } of locks) {
    await format.install(path, context);
    await removeTree(workFolder);
  }
  await installer?.install?.(context);
  await removeTree(workFolder);
  const { install, setup } = spec;
  if (install !== undefined) await runOnline('install', install);
  if (setup !== undefined) return watchReads(tree, sourcePaths, () => runOnline('setup', setup));
  await sandbox.setUp(tree);
  return NO_READS;
}

/** Timestamps are kept, or Automake would try to regenerate its files. Modes are made writable. */
export function copySource(from: string, to: string): string[] {
  const filter = (path: string): boolean => path === from || isSourceEntry(path);
  cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter });
  chmodSync(to, 0o755);
  const paths: string[] = [];
  for (const { path, kind } of walk(to)) {
    if (!kind.isSymbolicLink()) resetMode(join(to, path));
    if (!kind.isDirectory() && !isInstalled(path)) paths.push(path);
  }
  return paths;
}

function isSourceEntry(path: string): boolean {
  if (isHistory(path)) return false;
  const stats = lstatSync(path);
  return !stats.isFIFO() && !stats.isSocket();
}

function resetMode(path: string): void {
  const isExecutable = lstatSync(path).mode & 0o100;
  chmodSync(path, isExecutable ? 0o755 : 0o644);
}
