import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { findProgram } from '../../platform/host/programs.js';
import type { CompilerCache } from '../compilation.js';
import { C_FILES, CPP_FILES } from './build-files.js';

/** Where distributions put ccache under the compilers' names. */
const FOLDERS = ['/usr/lib/ccache', '/usr/lib64/ccache', '/usr/lib/ccache/bin'];
/** The assembler reads these files itself, unseen by the cache. */
const ASSEMBLER_INCLUDE = /\.(include|incbin)\s*\\?"/;

export const ccache: CompilerCache = {
  findWrappers: () => FOLDERS.find((folder) => findProgram('cc', folder) ?? findProgram('gcc', folder)),
  isSource,
  missesInputsOf,
  settings: {
    CCACHE_NOSTATS: '1',
    CCACHE_TEMPDIR: '/tmp',
    // A copied project's files are all new, and nothing edits them during a compilation.
    CCACHE_SLOPPINESS: 'include_file_ctime,include_file_mtime',
  },
  fillingEnv: (folder) => ({ CCACHE_DIR: folder }),
  // Never by the preprocessor's output: a comment can decide a warning, and so a build.
  readingEnv: (folder) => ({ CCACHE_DIR: folder, CCACHE_READONLY: '1', CCACHE_READONLY_DIRECT: '1' }),
};

function isSource(path: string): boolean {
  return C_FILES.test(path) || CPP_FILES.test(path);
}

function missesInputsOf(base: FileTree): boolean {
  const assembled = base.paths().filter((path) => isSource(path) || /\.(s|asm|inc)$/i.test(path));
  return assembled.some((path) => ASSEMBLER_INCLUDE.test(bytesAsText(fileIn(base, path))));
}
