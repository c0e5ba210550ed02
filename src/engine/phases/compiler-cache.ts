import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CompilerCache } from '../../languages/compilation.js';
import { PACKS } from '../../languages/index.js';
import { BUILD_CACHE } from '../../languages/package-manager.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { walk } from '../../lib/files.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { cachedFolder } from '../../platform/host/cache.js';
import { PROJECT, SYSTEM_PATH } from '../../platform/sandbox/environment.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import type { PreparedCase } from '../prepare/prepared-case.js';

const FILLED = `${BUILD_CACHE}/objects`;

const toolchains = new WeakMap<PreparedCase, Promise<Toolchain>>();

/**
 * The toolchain for a candidate's build. With a compiler cache it reuses the objects of one build of the vulnerable code.
 * They are mounted read-only, so no candidate can poison them, and they hold nothing of the fix or the checks.
 * An object is found by the bytes of its source and headers. That misses a new header which hides an old one, so
 * only a patch that does nothing but edit such files gets the cache.
 */
export async function buildToolchain(
  prepared: PreparedCase,
  changes: readonly FileChange[],
  timeoutSeconds: number,
): Promise<Toolchain> {
  const { spec, toolchain, isClean } = prepared;
  const cache = PACKS[spec.language].compilerCache;
  if (!cache || isClean || toolchain.root || spec.build === undefined) return toolchain;
  const editsSource = ({ path, before, after }: FileChange): boolean =>
    cache.isSource(path) && before?.mode === 'file' && after?.mode === 'file';
  if (!changes.every(editsSource)) return toolchain;
  try {
    return await remember(toolchains, prepared, () => prepareCache(prepared, cache, timeoutSeconds));
  } catch (error) {
    toolchains.delete(prepared);
    throw error;
  }
}

async function prepareCache(prepared: PreparedCase, cache: CompilerCache, timeoutSeconds: number): Promise<Toolchain> {
  const { spec, toolchain, project, base } = prepared;
  const wrappers = cache.findWrappers();
  if (!wrappers || cache.missesInputsOf(base)) return toolchain;
  const env = { ...toolchain.env, ...cache.settings, PATH: `${wrappers}:${toolchain.env.PATH ?? SYSTEM_PATH}` };
  const filling = { ...toolchain, env: { ...env, ...cache.fillingEnv(`${PROJECT}/${FILLED}`) } };
  const key = contentKey([project.digest, spec.build, toolchain.versions, cache.settings]);
  const folder = await cachedFolder('objects', key, (draft) => fill(prepared, filling, timeoutSeconds, draft));
  return { ...toolchain, shown: [...toolchain.shown, folder], env: { ...env, ...cache.readingEnv(folder) } };
}

/** A build that fails here only leaves the cache emptier. */
async function fill(
  { sandbox, project, spec }: PreparedCase,
  toolchain: Toolchain,
  timeoutSeconds: number,
  draft: string,
): Promise<void> {
  const { snapshot } = await sandbox.runAndKeep(project.snapshot, {
    command: spec.build ?? ':',
    edits: [],
    timeoutSeconds,
    toolchain,
  });
  try {
    for (const path of snapshot.changedPaths().filter((one) => one.startsWith(`${FILLED}/`))) {
      const file = fileIn(snapshot.files, path);
      const target = join(draft, path.slice(FILLED.length));
      if (file?.mode !== 'file') continue;
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, file.content);
    }
    // The sandbox's user may not be us.
    for (const path of ['', ...[...walk(draft)].map((entry) => entry.path)]) chmodSync(join(draft, path), 0o755);
  } finally {
    await snapshot.discard();
  }
}
