import { posix } from 'node:path';
import { type MissingNamePatterns, restoreAsText, type TestRunner } from '../test-runner.js';
import { isMakefileTemplate } from './automake.js';
import { isCMakeScript, restoreTestCalls } from './cmake.js';
import { isMakefile, makeTargetsIn, shadowsMakefile } from './makefile.js';
import { planAutomakeTests, planCMakeTests, planMakeTests, planMesonTests } from './test-plans.js';
import {
  restoreAutomakeRules,
  restoreMakeRules,
  wordsOfAutomakeTests,
  wordsOfCMakeTests,
  wordsOfMakeTests,
} from './test-rules.js';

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
  detect: planCMakeTests,
  protects: { settings: ['**/{CTestCustom.*,CTestTestfile.cmake}'] },
  missingNamePatterns: { ...COMPILER_ERRORS, unbuilt: [...COMPILER_ERRORS.unbuilt, /CMake Error/] },
  commands: { findNamedWords: wordsOfCMakeTests },
  holdsTestSettings: isCMakeScript,
  // Its variables and conditions are not restored.
  hidesTestSettings: isCMakeScript,
  restoreTestSettings: (change, { targets }) =>
    restoreAsText(change, (original, patched) => restoreTestCalls(original, patched, targets)),
};

export const meson: TestRunner = {
  manifests: ['meson.build'],
  detect: planMesonTests,
  protects: {},
  missingNamePatterns: { ...COMPILER_ERRORS, unbuilt: [...COMPILER_ERRORS.unbuilt, /meson\.build:\d+:\d+: ERROR/] },
  hidesTestSettings: (path) => /(^|\/)(meson\.(build|options)|meson_options\.txt)$/.test(path),
};

export const automake: TestRunner = {
  manifests: ['Makefile.am'],
  detect: planAutomakeTests,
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
  detect: planMakeTests,
  protects: {},
  missingNamePatterns: COMPILER_ERRORS,
  commands: { findTargets: makeTargetsIn, findNamedWords: wordsOfMakeTests },
  holdsTestSettings: isMakefile,
  restoreTestSettings: (change, context) =>
    context.base.read('Makefile.am') ? restoreAutomakeRules(change, context) : restoreMakeRules(change, context),
  shadowsTestSettings: shadowsMakefile,
};
