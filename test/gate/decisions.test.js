import { expect, test } from 'vitest';
import { assessFixTests } from '../../src/features/gate/fix-test-result.js';
import { brokenTests } from '../../src/features/gate/regression.js';

test.each([
  [[['GET /users'], ['GET /users/:id']], ['GET /users']],
  [[['a'], ['a > b']], ['a']],
  [[['users'], ['users', 'by id']], []],
])('accepting the last of %j leaves %j broken', (paths, broken) => {
  const byName = new Map(paths.map((path) => [path.join(' > '), path]));
  const failed = [...byName.keys()];
  const executed = { evidence: { phases: { regression: { failure: { failed, missing: [] } } } } };
  expect(brokenTests(executed, [failed[1]], byName)).toEqual({ broken, accepted: [failed[1]] });
});

function runOf(tests, log = '') {
  const status = Object.values(tests).includes('fail') ? 1 : 0;
  const usual = { complete: true, printed: true, showsSign: true, findings: [], ignoredFailures: 0 };
  const paths = new Map(Object.keys(tests).map((name) => [name, name.split(/ > |\//)]));
  return { ...usual, status, tests: new Map(Object.entries(tests)), paths, messages: new Map(), log };
}

function show(head, base, { report = 'tap', log, code = [], mayFail = [] } = {}) {
  const fixTests = { tests: [{}], inlineTests: [], check: { report } };
  return assessFixTests({ fixTests, code, head: [runOf(head)], base: [runOf(base, log)], ofBase: { mayFail } });
}

test.each([
  ['tap', 'a > b'],
  ['go-json', 'a/b'],
])('with %s, a test that fails beside its subtests counts', (report, inner) => {
  const run = (outer, sub, other = 'pass') => ({ a: outer, [inner]: sub, other });
  const [good, bad] = [run('pass', 'pass'), run('fail', 'fail', 'fail')];
  expect(show(run('fail', 'pass'), bad, { report })).toMatchObject({ kind: 'fails-on-both', tests: ['a'] });
  expect(show(run('fail', 'fail'), bad, { report })).toMatchObject({ kind: 'fails-on-both', tests: [inner] });
  expect(show(run('fail', 'fail'), bad, { report, mayFail: [inner] })).toMatchObject({ tests: ['other'] });
  expect(show(good, run('fail', 'pass'), { report })).toMatchObject({ kind: 'shown', tests: ['a'] });
  expect(show(good, run('fail', 'fail'), { report })).toMatchObject({ kind: 'shown', tests: [inner] });
  expect(show(run('pass', 'skip'), run('fail', 'fail'), { report }).kind).toBe('passes-on-base');
});

test.each([
  ['sh: 1: injected: not found', 'shown'],
  ['/bin/bash: line 1: injected: command not found', 'shown'],
  ["Error: Cannot find module '../../outside'", 'shown'],
  ["ModuleNotFoundError: No module named 'outside'", 'shown'],
  ['sh: 1: ./bin/sanitise: not found', 'needs-the-fix'],
  ['sh: 0: cannot open bin/sanitise: No such file', 'needs-the-fix'],
  ["# Error: Cannot find module '../lib/guard'", 'needs-the-fix'],
  ["Cannot find package 'shell-quote' imported from /project/a.js", 'needs-the-fix'],
  ["ModuleNotFoundError: No module named 'lib.guard'", 'needs-the-fix'],
  ["ImportError: cannot import name 'escaped' from 'lib'", 'needs-the-fix'],
  ["a.c:3: error: 'anything' undeclared", 'needs-the-fix'],
])('a test that fails on the base with "%s" is %s', (log, kind) => {
  const files = {
    'lib/guard.js': "// Nothing is injected.\nconst escaped = require('shell-quote');",
    'bin/sanitise': '',
  };
  const code = Object.entries(files).map(([path, text]) => ({
    ...{ path, before: null },
    after: { mode: 'file', content: Buffer.from(text) },
  }));
  expect(show({ a: 'pass' }, { a: 'fail' }, { log, code }).kind).toBe(kind);
});

test("a missing name in one test's message says nothing about another test", () => {
  const code = [{ path: 'a.js', before: null, after: { mode: 'file', content: Buffer.from('exports.isSafe = f;') } }];
  const messages = new Map([
    ['names', 'isSafe is not a function'],
    ['names are cleaned', 'expected 1 to be 2'],
  ]);
  const base = {
    ...runOf({ names: 'fail', 'names are cleaned': 'fail' }, [...messages.values()].join('\n')),
    messages,
  };
  const head = runOf({ names: 'pass', 'names are cleaned': 'pass' });
  const fixTests = { tests: [{}], inlineTests: [], check: { report: 'tap' } };
  const result = assessFixTests({ fixTests, code, head: [head], base: [base] });
  expect(result).toMatchObject({ kind: 'shown', tests: ['names are cleaned'] });
});
