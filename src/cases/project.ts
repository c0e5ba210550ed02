import { chmodSync, cpSync, lstatSync, lutimesSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lastLines } from '../sandbox/host.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Toolchain } from '../sandbox/toolchain.js';
import { cachedFolder } from '../support/cache.js';
import { MachineError } from '../support/errors.js';
import { removeTree, unlockTree, walk } from '../support/files.js';
import { keyOf, sha256 } from '../support/hash.js';
import type { Case } from './schema.js';
import { fetchSource, isHistory } from './sources/index.js';
import { installLocked } from './sources/npm.js';

/** A case's vulnerable source with its dependencies, after `setup` and before any build. */
export interface Project {
  folder: string;
  /** The files that came with the source, as opposed to installed or generated ones. */
  sourcePaths: string[];
  digest: string;
}

const SETUP_SECONDS = 3600;
const COMPILED_SOURCE = /\.(c|cc|cpp|cxx|c\+\+|s|S|java)$/;

/** Prepares a case's project, once per user. */
export async function prepareProject(spec: Case, sandbox: Sandbox, toolchain: Toolchain): Promise<Project> {
  const source = await fetchSource(spec.source, spec.folder);
  const manifests = spec.dependencies && resolve(spec.folder, spec.dependencies.npm);
  const lock = manifests && sha256(readFileSync(join(manifests, 'package-lock.json')));
  const digest = keyOf([source.digest, lock, spec.setup]);
  const key = keyOf([digest, spec.setup && toolchain.versions, process.getuid?.(), sandbox.features.dropsRoot]);

  const home = await cachedFolder('projects', key, async (folder) => {
    const tree = join(folder, 'tree');
    const sourcePaths = copySource(source.folder, tree);
    writeFileSync(join(folder, 'sources.json'), JSON.stringify(sourcePaths));
    if (manifests) {
      await removeTree(join(tree, 'node_modules'));
      await installLocked(manifests, join(folder, 'npm'), join(tree, 'node_modules'));
    }
    const setup =
      spec.setup === undefined
        ? undefined
        : { command: spec.setup, edits: [], timeoutSeconds: SETUP_SECONDS, toolchain };
    const result = await sandbox.adopt(tree, setup);
    if (result && result.status !== 0) {
      const how = result.exceeded ?? `exit status ${result.status}`;
      throw new MachineError('setup-failed', `setup failed (${how}): ${lastLines(result.stdout + result.stderr)}`);
    }
    unlockTree(tree);
    await outdateBuildProducts(tree);
  });
  return {
    folder: join(home, 'tree'),
    sourcePaths: JSON.parse(readFileSync(join(home, 'sources.json'), 'utf8')),
    digest,
  };
}

/** Timestamps are kept, or Automake would try to regenerate its files. Modes are made writable. */
function copySource(from: string, to: string): string[] {
  const isWanted = (path: string): boolean =>
    path === from || !(isHistory(path) || lstatSync(path).isFIFO() || lstatSync(path).isSocket());
  cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter: isWanted });
  chmodSync(to, 0o755);
  const paths: string[] = [];
  for (const { path, kind } of walk(to)) {
    if (!kind.isSymbolicLink()) chmodSync(join(to, path), lstatSync(join(to, path)).mode & 0o100 ? 0o755 : 0o644);
    if (!kind.isDirectory() && !/(^|\/)node_modules\//.test(path)) paths.push(path);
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
  const sources = [...walk(tree)].filter(({ path, kind }) => kind.isFile() && COMPILED_SOURCE.test(path));
  if (sources.length === 0) return;
  await tick();
  const now = new Date();
  for (const { path } of sources) lutimesSync(join(tree, path), now, now);
  await tick();
}
