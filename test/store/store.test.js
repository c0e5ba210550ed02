import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/database.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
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
  expect(readdirSync(user.path('cache/scratch'))).toEqual([]);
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
    status: 2,
    stderr: expect.stringContaining('cannot be used as a store'),
  });
});
