import { isMakefileTemplate } from './automake.js';
import { isCMakeScript } from './cmake.js';
import { isMakefile } from './makefile.js';

/** Of a C or C++ project: it names the sources, those of the tests among them. */
export function isBuildFile(path: string): boolean {
  return isMakefile(path) || isMakefileTemplate(path) || isCMakeScript(path) || path.endsWith('meson.build');
}
