import { chmodSync, cpSync, lstatSync, lutimesSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Case } from '../../inputs/cases/schema.js';
import { fetchSource, isHistory } from '../../inputs/cases/sources/index.js';
import { ECOSYSTEM_NAMES, ECOSYSTEMS, ecosystemOf, withEnvironment } from '../../languages/ecosystems.js';
import type { Dependencies } from '../../languages/package-manager.js';
import { MachineError } from '../../lib/errors.js';
import { removeTree, unlockTree, walk } from '../../lib/files.js';
import { contentKey, sha256 } from '../../lib/hash.js';
import { cachedFolder } from '../../platform/host/cache.js';
import { lastLines } from '../../platform/host/programs.js';
import type { Snapshot } from '../../platform/sandbox/backend.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { findToolchain, type Toolchain } from '../../platform/toolchains/host.js';

/** A case's vulnerable source with its dependencies, after `setup` and before any build. */
export interface Project {
  folder: string;
  /** The same folder, for steps to start from. */
  snapshot: Snapshot;
  /** The files that came with the source, as opposed to installed or generated ones. */
  sourcePaths: string[];
  digest: string;
  toolchain: Toolchain;
}

const SETUP_SECONDS = 3600;
export const COMPILED_SOURCE = /\.(c|cc|cpp|cxx|c\+\+|s|S|java)$/;

/** Prepares a case's project, once per user. */
export async function prepareProject(spec: Case, sandbox: Sandbox): Promise<Project> {
  // First, so that a case whose toolchain is missing fetches nothing.
  const ofMachine = spec.source.image === undefined ? await findToolchain(spec.language) : undefined;
  const source = await fetchSource(spec.source, spec.folder);
  const toolchain = source.toolchain ?? withEnvironment(ofMachine as Toolchain, spec.language);
  const prepare = ofMachine && ecosystemOf(spec.language)?.prepare;
  const locked = lockedDependencies(spec);
  const digest = contentKey([source.digest, locked.map(({ lock }) => lock), spec.setup]);
  const dependsOnTools = spec.setup !== undefined || prepare !== undefined || locked.some(({ name }) => name !== 'npm');
  const key = contentKey([digest, dependsOnTools && toolchain.versions, process.getuid?.(), sandbox.info.dropsRoot]);

  const home = await cachedFolder('projects', key, async (folder) => {
    const tree = join(folder, 'tree');
    const sourcePaths = copySource(source.folder, tree);
    // What is installed goes here from the host, so it must not be a link of the source's making.
    if (ofMachine) await removeTree(join(tree, '.patchassay'));
    writeFileSync(join(folder, 'sources.json'), JSON.stringify(sourcePaths));
    const runOnline = async (what: string, command: string): Promise<void> => {
      const result = await sandbox.setUp(tree, { command, edits: [], timeoutSeconds: SETUP_SECONDS, toolchain });
      if (!result || result.status === 0) return;
      const how = result.exceeded ?? `exit status ${result.status}`;
      throw new MachineError('setup-failed', `${what} failed (${how}): ${lastLines(result.stdout + result.stderr)}`);
    };
    for (const { manifests, dependencies } of locked) {
      const workFolder = join(folder, 'work');
      await dependencies.install({ manifests, tree, workFolder });
      await removeTree(workFolder);
    }
    await prepare?.({
      tree,
      workFolder: join(folder, 'work'),
      runOnline: (command) => runOnline('preparing the project', command),
    });
    await (spec.setup === undefined ? sandbox.setUp(tree) : runOnline('setup', spec.setup));
    unlockTree(tree);
    await outdateBuildProducts(tree);
  });
  return {
    folder: join(home, 'tree'),
    snapshot: sandbox.openFolder(join(home, 'tree')),
    sourcePaths: JSON.parse(readFileSync(join(home, 'sources.json'), 'utf8')),
    digest,
    toolchain,
  };
}

function lockedDependencies(
  spec: Case,
): { name: string; manifests: string; lock: string[]; dependencies: Dependencies }[] {
  return ECOSYSTEM_NAMES.flatMap((name) => {
    const folder = spec.dependencies?.[name];
    const { dependencies } = ECOSYSTEMS[name];
    if (folder === undefined || !dependencies) return [];
    const manifests = resolve(spec.folder, folder);
    const lock = dependencies.lockFiles.map((file) => sha256(readFileSync(join(manifests, file))));
    return [{ name, manifests, lock: [name, ...lock], dependencies }];
  });
}

/** Timestamps are kept, or Automake would try to regenerate its files. Modes are made writable. */
export function copySource(from: string, to: string): string[] {
  const isWanted = (path: string): boolean =>
    path === from || !(isHistory(path) || lstatSync(path).isFIFO() || lstatSync(path).isSocket());
  cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter: isWanted });
  chmodSync(to, 0o755);
  const paths: string[] = [];
  for (const { path, kind } of walk(to)) {
    if (!kind.isSymbolicLink()) chmodSync(join(to, path), lstatSync(join(to, path)).mode & 0o100 ? 0o755 : 0o644);
    if (!kind.isDirectory() && !/(^|\/)node_modules\/|^\.patchassay\//.test(path)) paths.push(path);
  }
  return paths;
}

/**
 * Whatever `setup` compiled, or the source shipped compiled, must be compiled again for each candidate: a Makefile
 * that forgets a header would otherwise test the old code.
 */
async function outdateBuildProducts(tree: string): Promise<void> {
  // Longer than a tick of the kernel's file clock, on both sides.
  const tick = (): Promise<void> => new Promise((done) => setTimeout(done, 15));
  const sources = [...walk(tree, (path) => path !== '.patchassay')].filter(
    ({ path, kind }) => kind.isFile() && COMPILED_SOURCE.test(path),
  );
  if (sources.length === 0) return;
  await tick();
  const now = new Date();
  for (const { path } of sources) lutimesSync(join(tree, path), now, now);
  await tick();
}
