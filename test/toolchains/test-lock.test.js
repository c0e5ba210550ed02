// A machine on which a test no longer runs must not get a weaker case.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findAbsentNames } from '../../src/engine/phases/test-identity.js';
import { TEXT_PATCHES, textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const LOCK = 'suite/TEXT-1/tests.lock';
const GOOD = { case: 'TEXT-1', system: 'good', patch: TEXT_PATCHES.correct };

function reporting(...lines) {
  const run = `printf '%s\\n' 1..${lines.length} ${lines.map((line) => `'${line}'`).join(' ')}`;
  return textCase({ regression: { run, report: 'tap' }, developer: undefined });
}

test('a case that would require fewer tests than its lock grades nothing, until the lock is written anew', async () => {
  const user = workspace();
  user.addCase(reporting('ok 1 - kept', 'ok 2 - breaks', 'ok 3 - vanishes'));
  await user.cli(['check', 'suite', '--lock']);
  expect(JSON.parse(readFileSync(user.path(LOCK), 'utf8')).regression).toEqual(['breaks', 'kept', 'vanishes']);

  user.addCase(reporting('ok 1 - kept', 'not ok 2 - breaks', 'ok 3 - new', 'ok 4 - newer'));
  const { status, rows } = await user.run([GOOD]);
  expect([status, rows]).toMatchObject([3, [{ outcome: 'unscored', reason: 'required-tests-lost' }]]);
  expect(rows[0].detail).toContain('regression: breaks (fails on reference); regression: vanishes (not reported)');

  expect((await user.cli(['check', 'suite', '--lock'])).stdout).toMatch(/weaker.*breaks.*vanishes/);
  expect((await user.run([GOOD])).rows).toMatchObject([{ outcome: 'correct' }]);
});

test('a lock counts against stored controls too, and also as Windows saves it', async () => {
  const user = workspace();
  user.addCase(reporting('ok 1 - kept'));
  await user.cli(['check', 'suite']);
  user.write({ [LOCK]: '\uFEFF{\r\n"regression": ["kept", "gone"]\r\n}\r\n' });
  expect((await user.run([GOOD])).rows).toMatchObject([{ reason: 'required-tests-lost' }]);
});

test.each(['<<<<<<< ours\n', '{"regresion": []}', '{"poc": "one"}'])('the lock %j is refused', async (text) => {
  const user = workspace();
  user.addCase(reporting('ok 1 - kept'));
  user.write({ [LOCK]: text });
  const { status, stderr } = await user.cli(['check', 'suite']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('tests.lock')]);
});

test('a name may change its duration, and one test cannot stand in for two', () => {
  expect(findAbsentNames(['parses (12 ms)'], ['parses (31 ms)'])).toEqual([]);
  expect(findAbsentNames(['parses (1 ms)', 'parses (2 ms)'], ['parses (3 ms)'])).toHaveLength(2);
});
