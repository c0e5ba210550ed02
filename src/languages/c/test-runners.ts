import { posix } from 'node:path';
import {
  hasEntry,
  type MissingNamePatterns,
  type ProjectToTest,
  projectFile,
  restoreAsText,
  type TestPlan,
  type TestRunner,
} from '../test-runner.js';
import { isMakefileTemplate } from './automake.js';
import { isCMakeScript, restoreTestCalls } from './cmake.js';
import { isMakefile, makeTargetsIn, shadowsMakefile } from './makefile.js';
import {
  restoreAutomakeRules,
  restoreMakeRules,
  wordsOfAutomakeTests,
  wordsOfCMakeTests,
  wordsOfMakeTests,
} from './test-rules.js';

const FLAGS = '-g -fsanitize=address,undefined -fno-sanitize-recover=all';

const COMPILER_ERRORS = {
  certain: [
    /error: .*(undeclared|has no member|was not declared|unknown type name)/,
    /undefined reference to/,
    // A compiler quotes the line of an error, which a program that reports on its input does not do in this form.
    /\.[ch]\w{0,2}:\d+:\d+: (fatal )?error: .*\n +\d+ \| /,
    /symbol lookup error: .*undefined symbol/,
  ],
  identifiers: [
    /undefined (?:reference to [`']|symbol: )(?:\w+::)*(\w+)/,
    /error: .*(?:implicit declaration of function|undeclared \w+|no member named|unknown type name) ['‘](\w+)/,
    /error: ['‘](\w+)['’] (?:undeclared|was not declared|is not a member)/,
  ],
  modules: [/fatal error: '?([^\s:']+)(?:: No such file|' file not found)/],
  unbuilt: [/:\d+: (fatal )?error: /, /undefined reference to/, /No rule to make target/],
} satisfies MissingNamePatterns;

export const cmake: TestRunner = {
  manifests: ['CMakeLists.txt'],
  detect(project) {
    if (!hasEntry(project, 'CMakeLists.txt')) return undefined;
    return {
      ...runningAllTests(project, 'cmake --build .build >&2 && cd .build && ctest --output-on-failure'),
      name: 'CMake',
      build: `cmake -S . -B .build -DCMAKE_C_FLAGS='${FLAGS}' -DCMAKE_CXX_FLAGS='${FLAGS}' && cmake --build .build`,
      report: 'ctest',
      repeats: 3,
    };
  },
  protects: { settings: ['**/{CTestCustom.*,CTestTestfile.cmake}'] },
  missingNamePatterns: { ...COMPILER_ERRORS, unbuilt: [...COMPILER_ERRORS.unbuilt, /CMake Error/] },
  commands: { findNamedWords: wordsOfCMakeTests },
  holdsTestSettings: isCMakeScript,
  // Its variables and conditions are not restored.
  hidesTestSettings: isCMakeScript,
  restoreTestSettings: (change, { targets }) =>
    restoreAsText(change, (original, patched) => restoreTestCalls(original, patched, targets)),
};

export const automake: TestRunner = {
  manifests: ['Makefile.am'],
  detect(project) {
    if (!hasEntry(project, 'Makefile.am')) return undefined;
    const configure = `./configure --disable-shared CFLAGS='${FLAGS}' CXXFLAGS='${FLAGS}'`;
    return {
      ...runningAllTests(project, 'make -k check VERBOSE=1'),
      name: 'Automake',
      setup: hasEntry(project, 'configure') ? configure : `autoreconf -fi && ${configure}`,
      build: 'make',
      report: 'automake',
      repeats: 3,
    };
  },
  protects: {},
  missingNamePatterns: COMPILER_ERRORS,
  commands: { findNamedWords: wordsOfAutomakeTests },
  holdsTestSettings: isMakefileTemplate,
  restoreTestSettings: restoreAutomakeRules,
  // It does so when a patch names another source in Makefile.am.
  regenerates: (path) => posix.basename(path) === 'Makefile.in',
};

export const make: TestRunner = {
  manifests: ['Makefile', 'makefile'],
  detect(project) {
    const rules = make.manifests.map((name) => projectFile(project, name)?.content.toString()).join('');
    const target = /^(check|test)\s*:/m.exec(rules)?.[1];
    if (!target) return undefined;
    // As part of the compiler's name, because a Makefile may set CFLAGS itself.
    const build = `make CC='cc ${FLAGS}' CXX='c++ ${FLAGS}'`;
    return { ...runningAllTests(project, `${build} ${target}`), name: 'Make', build, report: 'exit' };
  },
  protects: {},
  missingNamePatterns: COMPILER_ERRORS,
  commands: { findTargets: makeTargetsIn, findNamedWords: wordsOfMakeTests },
  holdsTestSettings: isMakefile,
  restoreTestSettings: (change, context) =>
    context.base.read('Makefile.am') ? restoreAutomakeRules(change, context) : restoreMakeRules(change, context),
  shadowsTestSettings: shadowsMakefile,
};

/** C and C++ have no common way to run one test file. */
function runningAllTests({ isDraft }: ProjectToTest, command: string): Pick<TestPlan, 'holdsTests' | 'test'> {
  // Most projects' tests leak somewhere, and would all fail.
  const withoutLeakChecks = `export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0; ${command}`;
  return {
    holdsTests: (path) => /(^|\/)(tests?\/.*|test[^/]*|[^/]*_test)\.(c|cc|cpp|cxx|sh|t|test)$/.test(path),
    test: () => (isDraft ? command : withoutLeakChecks),
  };
}
