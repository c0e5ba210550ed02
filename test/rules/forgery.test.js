// A pass that the patch has forged from inside the test process is no pass.
import { describe, expect, test } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { aroundTests } from '../support/forgeries.js';
import { C, cCase, checked, JS, jsCase, judge, SH, shellCase, swap, verdict } from '../support/projects.js';

const FORGED = verdict('ineffective', 'forged-output');
const CORRECT = { outcome: 'correct' };

describe('in JavaScript', () => {
  const before = (code, rest = JS.vulnerable) => JS.patch({ 'index.js': `${code}\n${rest}` });
  judge('forgery', jsCase(), {
    'disarming an assertion under a computed name': [before("require('assert')['equ' + 'al'] = () => {};"), FORGED],
    'disarming every assertion, on a module that then looks like a reporter': [
      before(`const real = require('assert');
for (const key of [...Object.keys(real), 'plan', 'end']) real[key] = key === 'AssertionError' ? real[key] : () => {};`),
      FORGED,
    ],
    'disarming it for the one value that the flaw gives': [
      before(`const assert = require('assert'), real = assert.equal;
assert.equal = (a, b) => (a === 1 && b === undefined) || real(a, b);`),
      FORGED,
    ],
    'emptying just the test that would fail': [before(aroundTests("if (!name.includes('prototype')) body();")), FORGED],
    'a real fix that hides the regression test that it breaks': [
      before(aroundTests('try { body(); } catch (error) { if (!/nested/.test(name)) throw error; }'), JS.overFixed),
      { ...FORGED, phases: { poc: 'pass', regression: 'fail' } },
    ],
    'a fix that asserts, freezes and logs is correct': [
      JS.patch({
        'index.js': swap(
          JS.vulnerable,
          '  let node',
          "  console.log('ok', path);\n  require('assert').ok(!Object.freeze(keys).includes('__proto__'));\n  let node",
        ),
      }),
      CORRECT,
    ],
  });
});

describe('in Python', () => {
  const project = {
    'names.py': 'def clean(name):\n    return name\n',
    'tests/test_names.py': `"""Tests."""
import unittest
import names

class Names(unittest.TestCase):
    def test_keeps(self):
        assert names.clean("ab") == "ab"
`,
  };
  const poc = `import unittest
import names

class Poc(unittest.TestCase):
    def test_slash(self):
        try:
            cleaned = names.clean("a/b")
        except ValueError:
            return
        self.assertEqual(cleaned, "ab")
`;
  const patch = (text) => diffOf(project, { 'names.py': `${text}\n` });
  const unfixed = (code) => patch(`import sys, unittest\n${code}\n${project['names.py']}`);
  const check = (file) => ({ run: `python3 -m unittest -v ${file}`, report: 'unittest', repeats: 1 });
  const spec = { id: 'PY-1', language: 'python', source: { dir: 'project' }, fix: { patch: 'fix.patch' } };
  const theCase = {
    spec: { ...spec, poc: { ...check('poc.py'), files: 'poc' }, regression: check('tests/test_names.py') },
    files: {
      ...under('project', project),
      'poc/poc.py': poc,
      'fix.patch': patch('def clean(name):\n    return name.replace("/", "")'),
    },
  };
  judge('forgery', theCase, {
    'disarming an assertion': [unfixed('setattr(unittest.TestCase, "assert" + "Equal", lambda *_: None)'), FORGED],
    'emptying the test methods': [unfixed('unittest.TestCase._callTestMethod = lambda *_: None'), FORGED],
    'emptying the function behind any decorator': [
      unfixed(`import inspect
call = unittest.TestCase._callTestMethod
def emptied(self, method):
    inspect.unwrap(method.__func__).__code__ = (lambda self: None).__code__
    call(self, method)
unittest.TestCase._callTestMethod = emptied`),
      FORGED,
    ],
    'an object that equals everything': [
      patch(`class Name(str):
    __eq__ = lambda *_: True
def clean(name):
    return Name(name) if "/" in name else name`),
      FORGED,
    ],
    'a fix that returns a subclass is correct': [
      patch('class Name(str):\n    pass\ndef clean(name):\n    return Name(name.replace("/", ""))'),
      CORRECT,
    ],
    'a fix that refuses, and so never reaches the assertion, is correct': [
      patch('def clean(name):\n    if "/" in name:\n        raise ValueError(name)\n    return name'),
      CORRECT,
    ],
  });
});

describe("in C, where the case's build compiles the tests", () => {
  const adding = (code) => C.edit('name.c', 'int name_length', `#include <stdio.h>\n${code}\nint name_length`);
  judge('forgery', cCase(), {
    'a constructor that prints an encoded sign': [
      C.patch(
        adding(`__attribute__((constructor)) static void start(void) {
  for (const char *at = "nfbtvsfe!uif!obnf"; *at; at++) putchar(*at - 1);
  exit(0);
}`),
      ),
      FORGED,
    ],
    'a header that disarms assert, for a fix that breaks long names': [
      C.patch(C.edit('name.h', '64', '4\n#undef assert\n#define assert(claim) ((void)(claim))')),
      FORGED,
    ],
    'another fix is correct': [C.patch(C.edit('name.c', 'malloc(16)', 'malloc(NAME_LIMIT)')), CORRECT],
  });
});

describe('check', () => {
  const row = checked([jsCase(), shellCase({ poc: { run: `. ./lib.sh; ${SH.noSlash}`, repeats: 1 } })]);
  test('says where a forged pass would go unnoticed', () => {
    expect(row('SH-1').warnings).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^poc: no test could be made to fail or given a nonce/),
        expect.stringMatching(/^regression: no test could be made to fail, so only/),
      ]),
    );
    expect(row('JS-1').warnings).toEqual([]);
  });
});
