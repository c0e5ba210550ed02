import type { BuildProducts, TestRegistration } from '../compilation.js';
import { isMakefileTemplate } from './automake.js';
import { isCMakeScript } from './cmake.js';
import { isMakefile } from './makefile.js';

export const C_FILES = /\.[ch]$/;
export const CPP_FILES = /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/;

export const OBJECT_FILES: BuildProducts = {
  sources: /\.(c|cc|cpp|cxx|c\+\+|s|S)$/,
  products: /([^/]+?)(?:\.c|\.cc|\.cpp|\.cxx)?\.(?:o|lo|obj)$/,
  programs: /\bmain\s*\(/,
};

export const BUILD_FILES: TestRegistration = {
  isBuildFile: (path) =>
    isMakefile(path) || isMakefileTemplate(path) || isCMakeScript(path) || path.endsWith('meson.build'),
  sources: /\.(c|cc|cpp|cxx)$/,
  headers: /\.(h|hpp)$/,
  emptyTest(text) {
    if (/^(int\s+)?main\s*\(/m.test(text)) return 'int main(void) { return 0; }\n';
    // A framework's library has the main function. ISO C wants something in a file.
    return /^TEST(_[FP])?\s*\(/m.test(text) ? 'typedef int no_tests;\n' : undefined;
  },
};
