import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/lib/stats/random.js';
import { Database } from '../../src/store/database.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
import { expectMixedVerdicts, expectNothingLeft, mixedRows, untilLines } from '../support/disturbances.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const distinctFixes = (system, count) =>
  Array.from(
    { length: count },
    (_, sample) =>
      `${JSON.stringify({ case: 'TEXT-1', system, patch: FIX + diffOf(TEXT_PROJECT, { note: `${system}${sample}\n` }) })}\n`,
  ).join('');

test.each(['SIGINT', 'SIGKILL'])('a run that gets %s resumes, and loses no verdict', async (signal) => {
  const user = workspace();
  user.addCase(textCase());
  user.write({ 'p.jsonl': distinctFixes('a', 20) });
  const args = ['run', 'suite', 'p.jsonl', '--json', '--jobs', '1'];
  const { child, ended } = user.start(args);
  await once(child.stdout, 'data');
  child.kill(signal);
  const finished = (await ended).rows.length;

  const [{ outcomes }] = (await user.cli(['report', '--json'])).rows;
  expect([outcomes.correct >= finished, outcomes.unscored > 0, outcomes.correct + outcomes.unscored]).toEqual([
    true,
    true,
    20,
  ]);
  const { rows } = await user.cli(args);
  expect(rows.map(({ outcome }) => outcome)).toEqual(Array(20).fill('correct'));
  expect(rows.slice(0, finished).every(({ cached }) => cached)).toBe(true);
  await expectNothingLeft(user);
});

test('a run that is killed again and again, at seeded moments, ends with the verdicts of an undisturbed one', async () => {
  const [user, random] = [workspace(), seededRandom(11)];
  user.addCase(textCase());
  user.write({ 'p.jsonl': jsonLines(mixedRows(30)) });
  const args = ['run', 'suite', 'p.jsonl', '--json'];
  // The first two kills fall in the start and in the controls.
  for (const lines of [0, 0, 1, 8, 15]) {
    const run = user.start(args);
    await untilLines(run, lines);
    await sleep((lines === 0 ? 1200 : 100) * random.uniform());
    run.child.kill('SIGKILL');
    await run.ended;
  }
  await expectMixedVerdicts(user, await user.cli(args), 30);
  await expectNothingLeft(user);
});

test('two runs share one new store', async () => {
  const user = workspace();
  user.addCase(textCase());
  user.write({ 'a.jsonl': distinctFixes('a', 4), 'b.jsonl': distinctFixes('b', 4) });
  await Promise.all(['a.jsonl', 'b.jsonl'].map((file) => user.cli(['run', 'suite', file])));
  expect((await user.cli(['report', '--json'])).rows.map(({ correct }) => correct.count)).toEqual([4, 4]);
});

test('bad input after good rows changes nothing', async () => {
  const user = workspace();
  user.addCase(textCase());
  user.write({ 'p.jsonl': `${distinctFixes('a', 2)}{"case":\n` });
  expect(await user.cli(['run', 'suite', 'p.jsonl'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('p.jsonl:3'),
  });
  expect((await user.cli(['report', '--json'])).rows).toEqual([]);
});

test('a migration keeps the rows, a failing one changes nothing, and a later format is refused', () => {
  const folder = workspace().path('store');
  const first = Database.open(folder, 'create');
  first.run("INSERT INTO controls VALUES ('key', 'kept')");
  first.close();
  const next = "ALTER TABLE controls ADD COLUMN added DEFAULT 'new'";
  expect(() => Database.open(folder, 'existing', [...MIGRATIONS, `${next}; nonsense`])).toThrow(
    'cannot be used as a store',
  );
  const migrated = Database.open(folder, 'existing', [...MIGRATIONS, next]);
  expect(migrated.all('SELECT * FROM controls')).toEqual([{ key: 'key', controls: 'kept', added: 'new' }]);
  migrated.close();
  expect(() => Database.open(folder, 'existing')).toThrow('a later patchassay wrote this store');
});

test('a file that is not a store is named, and left alone', async () => {
  const user = workspace();
  user.write({ '.patchassay/store.sqlite': 'These are my notes, and they are longer than a header.'.repeat(9) });
  expect(await user.cli(['report'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('the store .patchassay is damaged'),
  });
});
