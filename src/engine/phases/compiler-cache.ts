import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCFamily, languageOfPath } from '../../languages/index.js';
import { BUILD_CACHE } from '../../languages/package-manager.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { walk } from '../../lib/files.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { cachedFolder } from '../../platform/host/cache.js';
import { findProgram } from '../../platform/host/programs.js';
import { PROJECT, SYSTEM_PATH } from '../../platform/sandbox/environment.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import type { PreparedCase } from '../prepare/prepared-case.js';

/** Where distributions put ccache under the compilers' names. */
const CCACHE_FOLDERS = ['/usr/lib/ccache', '/usr/lib64/ccache', '/usr/lib/ccache/bin'];
const FILLED = `${BUILD_CACHE}/objects`;
const SETTINGS = {
  CCACHE_NOSTATS: '1',
  CCACHE_TEMPDIR: '/tmp',
  // A copied project's files are all new, and nothing edits them during a compilation.
  CCACHE_SLOPPINESS: 'include_file_ctime,include_file_mtime',
};
/** The assembler reads these files itself, unseen by the cache. */
const ASSEMBLER_INCLUDE = /\.(include|incbin)\s*\\?"/;

const toolchains = new WeakMap<PreparedCase, Promise<Toolchain>>();

export function findCompilerCache(): string | undefined {
  return CCACHE_FOLDERS.find((folder) => findProgram('cc', folder) ?? findProgram('gcc', folder));
}

/**
 * The toolchain for a candidate's build. For C and C++ it reuses the objects of one build of the vulnerable code.
 * They are mounted read-only, so no candidate can poison them, and they hold nothing of the fix or the checks.
 * An object is found by the bytes of its source and headers. That misses a new header which hides an old one, so
 * only a patch that does nothing but edit such files gets the cache.
 */
export async function buildToolchain(
  prepared: PreparedCase,
  changes: readonly FileChange[],
  timeoutSeconds: number,
): Promise<Toolchain> {
  const editsCode = ({ path, before, after }: FileChange): boolean =>
    isCode(path) && before?.mode === 'file' && after?.mode === 'file';
  return changes.every(editsCode) ? cachingToolchain(prepared, timeoutSeconds) : prepared.toolchain;
}

function isCode(path: string): boolean {
  const language = languageOfPath(path);
  return language !== undefined && isCFamily(language);
}

function cachingToolchain(prepared: PreparedCase, timeoutSeconds: number): Promise<Toolchain> {
  return remember(toolchains, prepared, async () => {
    const { spec, toolchain, project, base, isClean } = prepared;
    const ccacheFolder = isCFamily(spec.language) && !isClean && !toolchain.root && findCompilerCache();
    if (!ccacheFolder || spec.build === undefined) return toolchain;
    const assembled = base.paths().filter((path) => isCode(path) || /\.(s|asm|inc)$/i.test(path));
    if (assembled.some((path) => ASSEMBLER_INCLUDE.test(bytesAsText(fileIn(base, path))))) return toolchain;
    const env = { ...toolchain.env, ...SETTINGS, PATH: `${ccacheFolder}:${toolchain.env.PATH ?? SYSTEM_PATH}` };
    const filling = { ...toolchain, env: { ...env, CCACHE_DIR: `${PROJECT}/${FILLED}` } };
    const key = contentKey([project.digest, spec.build, toolchain.versions, SETTINGS]);
    const folder = await cachedFolder('objects', key, (draft) => fill(prepared, filling, timeoutSeconds, draft)).catch(
      (error) => {
        toolchains.delete(prepared);
        throw error;
      },
    );
    return {
      ...toolchain,
      shown: [...toolchain.shown, folder],
      // Never by the preprocessor's output: a comment can decide a warning, and so a build.
      env: { ...env, CCACHE_DIR: folder, CCACHE_READONLY: '1', CCACHE_READONLY_DIRECT: '1' },
    };
  });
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
