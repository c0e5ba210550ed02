import type { FileTree } from '../../lib/diff/changes.js';
import { type TestPlan, textIn } from '../test-runner.js';

const FLAGS = '-g -fsanitize=address,undefined -fno-sanitize-recover=all';

const holdsTests = (path: string): boolean =>
  /(^|\/)(tests?\/.*|test[^/]*|[^/]*_test)\.(c|cc|cpp|cxx|sh|t|test)$/.test(path);

/** C and C++ have no common way to run one test file, so each of these runs all tests. */
export function nativeRecipe(tree: FileTree): TestPlan | undefined {
  if (tree.read('CMakeLists.txt')) {
    return {
      name: 'CMake',
      build: `cmake -S . -B .build -DCMAKE_C_FLAGS='${FLAGS}' -DCMAKE_CXX_FLAGS='${FLAGS}' && cmake --build .build`,
      report: 'ctest',
      repeats: 3,
      holdsTests,
      test: () => 'cmake --build .build >&2 && cd .build && ctest --output-on-failure',
    };
  }
  if (tree.read('Makefile.am')) {
    const configure = `./configure --disable-shared CFLAGS='${FLAGS}' CXXFLAGS='${FLAGS}'`;
    return {
      name: 'Automake',
      setup: tree.read('configure') ? configure : `autoreconf -fi && ${configure}`,
      build: 'make',
      report: 'automake',
      repeats: 3,
      holdsTests,
      test: () => 'make -k check VERBOSE=1',
    };
  }
  const target = /^(check|test)\s*:/m.exec(textIn(tree, 'Makefile') + textIn(tree, 'makefile'))?.[1];
  if (!target) return undefined;
  // As part of the compiler's name, because a Makefile may set CFLAGS itself.
  const make = `make CC='cc ${FLAGS}' CXX='c++ ${FLAGS}'`;
  return { name: 'Make', build: make, report: 'exit', holdsTests, test: () => `${make} ${target}` };
}
