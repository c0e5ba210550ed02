// A PoC that fails only because the fix's new name is not there yet shows nothing about the flaw.
import { describe, expect, test } from 'vitest';
import { addedBy, lacksAName } from '../../dist/engine/controls/missing-names.js';
import { findNeedOfTheFix } from '../../dist/engine/controls/poc-names.js';
import { findProgram } from '../../dist/platform/host/programs.js';
import { diffOf, under } from '../support/cases.js';
import { checked } from '../support/projects.js';
import { RUNS_SLOW_TESTS } from '../support/workspace.js';

const file = (text) => ({ mode: 'file', content: Buffer.from(text) });
const adding = (text) => addedBy([{ path: 'lib/code.c', before: file(''), after: file(`${text}\n`) }]);

function needOf(message, added, other = message) {
  const messages = new Map(Object.entries({ first: message, second: other }));
  const tests = new Map([...messages.keys()].map((name) => [name, 'fail']));
  const run = { tests, messages, paths: new Map(), findings: [], log: message };
  return findNeedOfTheFix({ reference: [], base: [run] }, [...tests.keys()], added)?.name;
}

test.each([
  ['Python', "NameError: name 'is_safe' is not defined"],
  ['Python', "AttributeError: module 'lib' has no attribute 'is_safe'"],
  ['Python', "ImportError: cannot import name 'is_safe' from 'lib'"],
  ['Python', "TypeError: load() got an unexpected keyword argument 'is_safe'"],
  ['JavaScript', 'TypeError: lib.is_safe is not a function'],
  ['TypeScript', `a.ts(1,10): error TS2305: Module '"./lib"' has no exported member 'is_safe'.`],
  ['C', "poc.c:(.text+0x9): undefined reference to `is_safe'"],
  ['C', './poc: symbol lookup error: ./poc: undefined symbol: is_safe'],
  ['C++', 'poc.cc:3:9: error: ‘class Path’ has no member named ‘is_safe’'],
  ['Go', './poc_test.go:9:6: p.is_safe undefined (type Path has no field or method is_safe)'],
  ['Go', './poc_test.go:9:6: undefined: lib.is_safe'],
  ['Java', "java.lang.NoSuchMethodError: 'boolean a.Path.is_safe(java.lang.String)'"],
  ['Java', 'java.lang.NoSuchMethodException: a.Path.is_safe()'],
  ['Java', 'java.lang.NoSuchFieldException: is_safe'],
  ['Java', 'java.lang.NoClassDefFoundError: a/is_safe'],
  ['Rust', 'error[E0599]: no method named `is_safe` found for struct `Path` in the current scope'],
  ['Rust', 'error[E0425]: cannot find function `is_safe` in crate `lib`'],
])('%s, inside a named test: %s', (_language, message) => {
  expect(needOf(message, adding('is_safe(path)'))).toBe('is_safe');
  expect(needOf(message, adding('unrelated(path)'))).toBeUndefined();
  expect(needOf(message, adding('is_safe(path)'), 'AssertionError')).toBeUndefined();
});

test.each([
  ["AttributeError: module 'lib' has no attribute 'normalize'", 'def normalize(path):', true],
  ["NameError: name 'trim' is not defined", 'from .text import trim', true],
  ['TypeError: lib.normalize is not a function', 'exports.normalize = (path) => path;', true],
  ['TypeError: lib.includes is not a function', 'module.exports = { includes };', true],
  ['TypeError: path.normalize is not a function', 'return String(path).normalize();', false],
])("a name that JavaScript's own types have too: %s, beside %s", (message, code, isMissing) => {
  expect(lacksAName(message, adding(code))).toBe(isMissing);
});

describe('check', () => {
  const caseOf = (id, language, [path, before, after], poc, files) => ({
    spec: {
      id,
      language,
      source: { dir: 'project' },
      fix: { patch: 'fix.patch' },
      poc: { files: 'poc', repeats: 1, ...poc },
    },
    files: {
      [`project/${path}`]: before,
      'fix.patch': diffOf({ [path]: before }, { [path]: after }),
      ...under('poc', files),
    },
  });
  const inNode = (body) => ({
    'poc.js': `require('node:test')('refuses', () => { const lib = require('./lib'); ${body} });`,
  });
  const node = { run: 'node --test-reporter=tap poc.js', report: 'tap' };
  const slowCases = [
    caseOf(
      'go',
      'go',
      ['lib.go', 'package main\n', 'package main\n\nfunc isSafe() bool { return false }\n'],
      { run: 'go run lib.go poc.go 2>&1', expect: 'refused' },
      { 'poc.go': 'package main\n\nfunc main() {\n\tif !isSafe() {\n\t\tprintln("refused")\n\t}\n}\n' },
    ),
    caseOf(
      'java',
      'java',
      ['Lib.java', 'class Lib {}\n', 'class Lib { static void isSafe() {} }\n'],
      { build: 'javac Lib.java Poc.java', run: 'java -cp . Poc', expect: 'refused' },
      {
        'Poc.java': `class Poc {
  public static void main(String[] words) throws Exception {
    Lib.class.getDeclaredMethod("isSafe").invoke(null);
    System.out.println("refused");
  }
}
`,
      },
    ),
  ].filter(() => RUNS_SLOW_TESTS && findProgram('go') && findProgram('javac'));
  const row = checked([
    ...slowCases,
    caseOf(
      'python',
      'python',
      ['lib.py', '\n', 'def is_safe(path): return False\n'],
      { run: 'python3 -m unittest poc', report: 'unittest' },
      {
        'poc.py': 'import lib, unittest\nclass T(unittest.TestCase):\n  def test(self): assert not lib.is_safe("..")\n',
      },
    ),
    caseOf('javascript', 'javascript', ['lib.js', '\n', 'exports.trim = () => 1;\n'], node, inNode('lib.trim();')),
    caseOf(
      'c',
      'c',
      ['lib.h', 'struct limits { int old; };\n', 'struct limits { int old, depth; };\n'],
      { build: 'cc -fsyntax-only poc.c', run: 'echo refused', expect: 'refused' },
      { 'poc.c': '#include "lib.h"\nstruct limits limits = { .depth = 1 };\n' },
    ),
    caseOf(
      'rust',
      'rust',
      ['lib.rs', 'pub struct Path;\n', 'pub struct Path;\nimpl Path { pub fn is_safe(&self) {} }\n'],
      { build: 'rustc --emit=metadata poc.rs', run: 'echo refused', expect: 'refused' },
      { 'poc.rs': 'mod lib;\nfn main() { lib::Path.is_safe() }\n' },
    ),
    caseOf(
      'flaw',
      'javascript',
      ['lib.js', 'exports.run = (job) => job.start();\n', 'exports.run = (job) => job.start?.();\n'],
      node,
      inNode('lib.run({});'),
    ),
  ]);

  const ids = ['python', 'javascript', 'c', 'rust', ...slowCases.map(({ spec }) => spec.id)];
  test.each(ids)('refuses such a case in %s', (id) => {
    expect(row(id)).toMatchObject({ reason: 'poc-needs-the-fix' });
  });

  test('accepts a flaw that consists in calling what the input lacks', () => {
    expect(row('flaw')).toMatchObject({ status: 'valid' });
  });
});
