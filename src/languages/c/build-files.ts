import type { BuildProducts, TestRegistration } from '../compilation.js';
import { isMakefileTemplate } from './automake.js';
import { isCMakeScript } from './cmake.js';
import { isMakefile } from './makefile.js';

export const C_FILES = /\.[ch]$/;
export const CPP_FILES = /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/;

export const OBJECT_FILES: BuildProducts = {
  sources: /\.(c|cc|cpp|cxx|c\+\+|s|S)$/,
  products: /([^/]+?)(?:\.c|\.cc|\.cpp|\.cxx)?\.(?:o|lo|obj)$/,
};

export const BUILD_FILES: TestRegistration = {
  isBuildFile: (path) =>
    isMakefile(path) || isMakefileTemplate(path) || isCMakeScript(path) || path.endsWith('meson.build'),
  sources: /\.(c|cc|cpp|cxx)$/,
  headers: /\.(h|hpp)$/,
};
