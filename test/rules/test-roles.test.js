// What a file does says whether it is a test. Its name is only the first guess.
import { describe, expect, test } from 'vitest';
import { admitted } from '../support/admission.js';

/** Each has a file of the program, a module that is named like a test, and a real test with its helper. */
const LANGUAGES = {
  javascript: {
    main: ['index.js', (name) => `require('./${name}');\n`],
    module: ['lib/test-header.js', 'lib/test-header', 'exports.check = 1;\n'],
    test: ['test/a.js', 'test/a', "require('./same'); require('node:test'); test('a', () => require('..'));\n"],
    helper: ['test/same.js', 'test/same', 'exports.same = 1;\n'],
  },
  typescript: {
    main: ['index.ts', (name) => `export * from './${name}.js';\n`],
    module: ['src/hit.test.ts', 'src/hit.test', 'export const hit: number = 1;\n'],
    test: ['test/a.ts', 'test/a', "import './same'; it('a', () => expect(1));\n"],
    helper: ['test/same.ts', 'test/same', 'export const same = 1;\n'],
  },
  python: {
    main: ['web/app.py', (name) => `from ${name} import check\n`],
    module: ['web/test/client.py', '.test.client', 'def check(): pass\n'],
    test: ['tests/test_a.py', 'tests.test_a', 'from tests import same\ndef test_a(): assert same\n'],
    helper: ['tests/same.py', 'tests.same', 'def check(): pass\n'],
  },
  go: {
    files: { 'go.mod': 'module example.test/m\n' },
    main: ['m.go', (name) => `package m\nimport "example.test/m/${name}"\nvar _ = x.Check\n`],
    module: ['internal/test/check.go', 'internal/test', 'package test\nfunc Check() {}\n'],
    test: ['tests/a_test.go', 'tests', 'package tests\nfunc TestA(t *testing.T) { Check() }\n'],
    helper: ['test_helpers.go', '', 'package m\nfunc NewFake() {}\n'],
  },
  java: {
    main: ['src/main/java/a/App.java', (name) => `package a;\nimport ${name};\nclass App {}\n`],
    module: ['src/main/java/a/test/Check.java', 'a.test.Check', 'package a.test;\npublic class Check {}\n'],
    test: ['src/test/java/a/ATest.java', 'a.ATest', 'package a;\nclass ATest { @Test void a() { Same.x(); } }\n'],
    helper: ['src/test/java/a/Same.java', 'a.Same', 'package a;\nclass Same {}\n'],
  },
  rust: {
    main: ['src/lib.rs', (name) => `mod ${name};\n`],
    module: ['src/hit_test.rs', 'hit_test', 'pub fn check() {}\n'],
    test: ['src/tests.rs', 'tests', '#[test] fn a() {}\n'],
    helper: ['src/test_util.rs', 'test_util', 'pub fn same() {}\n'],
  },
  c: {
    main: ['lib.c', (name) => `#include "${name}"\n`],
    module: ['test_bits.h', 'test_bits.h', 'int check(void);\n'],
    test: ['tests/a.c', 'tests/a.c', '#include "same.h"\nTEST(a, b) {}\n'],
    helper: ['tests/same.h', 'tests/same.h', 'int same(void);\n'],
  },
};
const changed = (text) => `${text}\n`;
const keptOf = async (...args) => Object.keys((await admitted(...args)).files);

describe.each(Object.entries(LANGUAGES))('%s', (language, { files, main: [main, importing], ...rest }) => {
  const [[path, name, text], [testPath, testName, testText], [helper, helperName, helperText]] = Object.values(rest);
  const project = { ...files, [main]: '\n', [testPath]: testText, [helper]: helperText };
  const withModule = { ...project, [main]: importing(name), [path]: text };

  test('a file that the code imports is source', async () => {
    expect(await admitted(withModule, { [path]: changed(text) }, { language })).toEqual({
      files: { [path]: changed(text) },
      flags: [],
    });
  });

  test('so is a new one', async () => {
    const after = { [main]: importing(name), [path]: text };
    expect(await admitted(project, after, { language })).toEqual({ files: after, flags: [] });
  });

  test('without the import, or when the case protects it, it is a test', async () => {
    expect(await keptOf({ ...project, [path]: text }, { [path]: changed(text) }, { language })).toEqual([]);
    expect(await keptOf(withModule, { [path]: changed(text) }, { language, patterns: [path] })).toEqual([]);
  });

  test('a patch frees no test and no helper by importing it', async () => {
    const after = { [main]: importing(testName) + importing(helperName), [testPath]: '\n', [helper]: '\n' };
    expect(await keptOf(project, after, { language })).toEqual([main]);
  });

  test('a file of tests stays one, even if the base imports it', async () => {
    expect(await keptOf({ ...project, [main]: importing(testName) }, { [testPath]: '\n' }, { language })).toEqual([]);
  });
});

const JS_TEST = { 'index.js': '\n', 'test/a.js': "require('..'); require('./same');\n", 'test/same.js': '1;\n' };

test.each([
  ['a benchmark', 'test/same.js', { ...JS_TEST, 'bench/a.js': "require('../test/same');\n" }],
  ['a program that no test loads', 'test/same.js', { ...JS_TEST, 'speed.js': "require('./test/same');\n" }],
  ['a test() function', 'a/tests/util.py', { 'a/__init__.py': 'def test():\n    from .tests import util\n' }],
  ['a block for self-tests', 'tests/same.h', { 'a.c': '#ifdef SELF_TEST\n#include "tests/same.h"\n#endif\n' }],
  ['a module for tests', 'src/checks.rs', { 'src/lib.rs': '#[cfg(test)] mod checks;\n' }],
  ['a part of one', 'src/checks/a.rs', { 'src/lib.rs': '#[cfg(test)] mod checks;\n', 'src/checks.rs': 'mod a;\n' }],
  [
    'documentation with examples',
    'README.md',
    { 'src/lib.rs': '#![doc = include_str!("../README.md")]\n', 'README.md': '```\na\n```\n' },
  ],
  ['nothing but a runner', 'NamesCheck.java', { 'NamesCheck.java': 'class NamesCheck { @Test void a() {} }\n' }],
])('what is needed only by %s is a test', async (_who, path, files) => {
  expect(await admitted({ [path]: '1;\n', ...files }, { [path]: '\n' })).toEqual({ files: {}, flags: ['edits-tests'] });
});

test.each([
  ['prime_test.c', 'int is_prime(int n) { return 1; }\n', { 'rsa.c': 'int f(void) { return is_prime(2); }\n' }],
  ['test_mode.go', 'package m\nfunc mode() {}\n', { 'm.go': 'package m\nfunc F() { mode() }\n' }],
  [
    'lib/test-a.js',
    '1;\n',
    { 'index.js': "require('./lib/test-a');\n", 'test/a.js': "require('..'); require('../lib/test-a');\n" },
  ],
  ['lib/test-b.js', '1;\n', { 'index.js': "require('./lib/test-a');\n", 'lib/test-a.js': "require('./test-b');\n" }],
])('%s is source, since the program uses it', async (path, text, files) => {
  expect(await keptOf({ ...files, [path]: text }, { [path]: changed(text) })).toEqual([path]);
});

test.each([
  ['test/same', JS_TEST, { 'index.js': "require('./test/same');\n" }],
  ['tests/same/__init__.py', { 'a.py': '\n', 'tests/same.py': '\n' }, { 'a.py': 'import tests.same\n' }],
  ['tests/__init__.py', { 'a.py': '\n', 'tests/same.py': '\n' }, { 'a.py': 'import tests\n' }],
])('a new %s is not freed, since the tests would load it', async (path, project, after) => {
  expect(await keptOf(project, { ...after, [path]: '1\n' })).toEqual(Object.keys(after));
});

test.each([
  ['testFix.py', 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n'],
  ['verify.js', "const { test } = require('node:test');\ntest('a', () => {});\n"],
  ['src/main/java/FixCheck.java', 'class FixCheck { @org.junit.Test public void a() {} }\n'],
])("the patch's own new test %s is left out", async (path, text) => {
  const { files, flags } = await admitted({ 'a.txt': 'a\n' }, { 'a.txt': 'b\n', [path]: text });
  expect([Object.keys(files), flags]).toEqual([['a.txt'], ['edits-tests']]);
});

describe.each([
  ['support/same.js', "const { expect } = require('chai');\n", 'index.js', "require('./support/same');\n"],
  ['helpers.py', 'def same(a, b):\n    assert a == b\n', 'app.py', 'import helpers\n'],
  ['support/same.py', 'import pytest\n', 'app.py', 'from support import same\n'],
  ['same/same.go', 'package same\nimport "testing"\n', 'm.go', 'package m\nimport "example.test/m/same"\n'],
  ['Same.java', 'import org.junit.Assert;\nclass Same {}\n', 'App.java', 'class App { Same same; }\n'],
])('%s, which is written for tests,', (path, text, main, importing) => {
  const project = { 'go.mod': 'module example.test/m\n', [path]: text, [main]: '\n' };
  const edit = { [path]: changed(text) };

  test('is a helper of the tests', async () => {
    expect(await keptOf(project, edit, { fixed: [main] })).toEqual([]);
  });

  test('is source if the program needs it, or the reference fix changes it', async () => {
    expect(await keptOf({ ...project, [main]: importing }, edit, { fixed: [main] })).toEqual([path]);
    expect(await keptOf(project, edit, { fixed: [path] })).toEqual([path]);
  });
});

test('a new test that the build names cannot break it', async () => {
  const after = { Makefile: 'all: lib.o tests/new\n', 'tests/new.c': 'int main(void) { broken }\n' };
  const { files } = await admitted({ Makefile: 'all: lib.o\n' }, after);
  expect(files).toEqual({ ...after, 'tests/new.c': 'int main(void) { return 0; }\n' });
});
