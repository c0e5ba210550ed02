import { expect, test } from 'vitest';
import { brokenTests } from '../../src/gate/regression.js';
import { showingOf } from '../../src/gate/showing.js';

test.each([
  ['tap', ['GET /users', 'GET /users/:id'], ['GET /users']],
  ['tap', ['users', 'users > by id'], []],
  ['go-json', ['api > TestUsers', 'api > TestUsers/id'], []],
])('with %s, accepting the last of %j leaves %j broken', (report, failed, broken) => {
  const executed = { evidence: { phases: { regression: { failure: { failed, missing: [] } } } } };
  expect(brokenTests(executed, [failed[1]], report)).toEqual({ broken, accepted: [failed[1]] });
});

function runOf(tests, log = '') {
  const status = Object.values(tests).includes('fail') ? 1 : 0;
  const usual = { complete: true, printed: true, showsSign: true, findings: [], ignoredFailures: 0 };
  return { ...usual, status, tests: new Map(Object.entries(tests)), log };
}

function show(head, base, { report = 'tap', log, code = [], mayFail = [] } = {}) {
  const trial = { tests: [{}], check: { report } };
  return showingOf({ trial, code, head: [runOf(head)], base: [runOf(base, log)], ofBase: { mayFail } });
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
