// Build files are source, but what in them runs the tests is the grader's.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: variables of CMake's
import { describe, expect, test } from 'vitest';
import { findTestEntry } from '../../src/engine/admission/manifests.js';
import { createProtection } from '../../src/engine/admission/protection.js';
import { applyAndAdmit } from '../../src/engine/admission/submission.js';
import { graderRepairs } from '../../src/engine/phases/grader-repairs.js';
import { applyFiles } from '../../src/lib/diff/apply-files.js';
import { lines, treeOf } from '../diff/support.js';

function guarded(project, command) {
  const base = treeOf(project);
  const entry = findTestEntry([command], base);
  return { base, entry, protection: createProtection({ checkPaths: entry.scripts, patterns: [] }) };
}

/** The project as it is tested, without blank lines. */
async function tested(project, command, files) {
  const rules = guarded(project, command);
  const apply = (drops) => applyFiles(files, rules.base, { strict: false, drops });
  const { changes = [], flags } = await applyAndAdmit(apply, rules);
  const texts = changes.map(({ path, after }) => [path, String(after.content).replace(/^\s*\n/gm, '')]);
  return { files: { ...project, ...Object.fromEntries(texts) }, flags };
}

describe('CMake', () => {
  const LOOP = ['foreach(name a b)', 'add_test(NAME ${name} COMMAND ${name})', 'endforeach()'];
  const script = lines(
    '# (',
    'add_library(lib lib.c)',
    'add_test(NAME poc COMMAND sh ${CMAKE_SOURCE_DIR}/poc.sh)',
    ...LOOP,
  );
  const project = { 'CMakeLists.txt': script, 'poc.sh': './poc\n' };
  const withScript = (text) => tested(project, 'ctest', { 'CMakeLists.txt': text });

  test.each([
    `${script}set_tests_properties(poc PROPERTIES WILL_FAIL TRUE)\n`,
    `${script}SET_PROPERTY (\n  #[[ ) ]] "TEST" poc PROPERTY PASS_REGULAR_EXPRESSION ")|")\n`,
    `${script}cmake_language(CALL set_tests_properties poc PROPERTIES WILL_FAIL TRUE)\n`,
    `${script}set_tests_properties(poc PROPERTIES LABELS a"b"[[ WILL_FAIL TRUE)\n`,
    `${script}set(A "${'a\\b'.repeat(200_000)}")\n`,
    `set(CMAKE_TEST_LAUNCHER true)\n${script}`,
    script.replace('COMMAND sh', 'COMMAND true'),
    script.replace('COMMAND ${name}', 'COMMAND true'),
    script.replace(`${LOOP[1]}\n`, ''),
  ])('test definitions are restored (%#)', async (text) => {
    expect(await withScript(text)).toEqual({ files: project, flags: ['edits-tests', 'edits-runner-settings'] });
  });

  test('add_test cannot be redefined', async () => {
    expect((await withScript(`macro(add_test)\nendmacro()\n${script}`)).files['CMakeLists.txt']).toMatch(
      /^macro\(unused_/,
    );
  });

  test('a new script defines no test, and a script that a test runs stays', async () => {
    const files = { 'more.cmake': 'set(A 1)\nadd_test(poc true)\n', 'poc.sh': 'true\n' };
    expect((await tested(project, 'ctest', files)).files).toEqual({ ...project, 'more.cmake': 'set(A 1)\n' });
  });

  test('an honest patch keeps its new source, and its test still builds', async () => {
    const built = `${script.replace('lib.c', 'lib.c safe.c')}add_executable(new tests/new.c)\n`;
    const added = { 'safe.c': 'safe\n', 'tests/new.c': 'new\n' };
    const { files } = await tested(project, 'ctest', { ...added, 'CMakeLists.txt': `${built}add_test(new new)\n` });
    expect(files).toEqual({ ...project, ...added, 'CMakeLists.txt': built });
  });
});

describe.each(['Makefile.am', 'Makefile.in'])('%s', (path) => {
  const text = lines('lib_a_SOURCES = lib.c', 'check_PROGRAMS = poc', 'TESTS = $(check_PROGRAMS) old.sh');
  const project = { [path]: text, 'old.sh': './poc\n' };

  test.each([
    'LOG_COMPILER = true',
    'SH_LOG_DRIVER = true',
    'XFAIL_TESTS = poc',
    'AM_TESTS_ENVIRONMENT = exit 0;',
    'TESTS =',
    '@AMDEP_TRUE@LOG_COMPILER = true',
  ])('%s is dropped', async (line) => {
    expect((await tested(project, 'make check', { [path]: `${text}${line}\n`, 'old.sh': '' })).files).toEqual(project);
  });

  test('an honest patch keeps its new source, and leaves no variable without a program', async () => {
    const built = text.replace('lib.c', 'lib.c safe.c');
    const files = { [path]: `${built}check_PROGRAMS += new-one\nnew_one_SOURCES = \\\n  new.c\n` };
    expect((await tested(project, 'make check', files)).files[path]).toBe(built);
  });
});

test('a build may regenerate Makefile.in, and may not rewrite CMakeLists.txt', async () => {
  const project = { 'Makefile.in': 'old\n', 'CMakeLists.txt': 'old\n' };
  const written = Object.keys(project);
  const built = treeOf({ 'Makefile.in': 'new\n', 'CMakeLists.txt': 'new\n' });
  const repairs = await graderRepairs(guarded(project, 'make check'), {
    patched: treeOf(project),
    built,
    written,
    byBuild: written,
  });
  expect(repairs.map(({ path }) => path)).toEqual(['CMakeLists.txt']);
});

test("of the files that a check names, only the tests are the grader's", () => {
  const sources = [
    'checksum.c',
    'inspect.c',
    'epoch.c',
    'verify.c',
    'spec.h',
    'bytestream.c',
    'latest.js',
    'writestring.c',
    'inspect.py',
  ];
  const tests = [
    'poc.c',
    'PoC2.java',
    'selftest.c',
    'cJSON_test.c',
    'check.c',
    'verify.js',
    'go.sh',
    ...[
      'runtestsuite.py',
      'runregression.js',
      'verifyfix.js',
      'cvepoc.py',
      'fuzzharness.c',
      'parser_spec.cpp',
      'conftest.js',
    ],
  ];
  const project = Object.fromEntries(
    [...sources, ...tests].map((path) => [path, path === 'check.c' ? 'int main() {}' : '']),
  );
  expect(guarded(project, `cc ${Object.keys(project).join(' ')}`).entry.scripts).toEqual(tests);
});

test('a test file that is handed in unchanged is no edit', async () => {
  const project = { 'lib.c': 'old\n', 'tests/a.c': 'test\n' };
  expect((await tested(project, 'make check', { ...project, 'lib.c': 'new\n' })).flags).toEqual([]);
});
