import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { Database } from '../../dist/store/database.js';
import { FIX, textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

// Each run of the controls finds another file among the build's outputs, which tells one set from another.
const SPEC = { build: 'touch made-$(date +%N)', regression: undefined, developer: undefined };
const user = workspace();
const keptEntries = () => readdirSync(user.path('cache/controls'));
let stores = 0;

/** The controls that a run with a new store has used. */
async function controlsOfRun(...flags) {
  const store = `store-${stores++}`;
  const { rows } = await user.run([{ case: 'TEXT-1', patch: FIX }], ['--store', store, ...flags]);
  expect(rows).toMatchObject([{ outcome: 'correct', cached: false }]);
  const database = Database.open(user.path(store), 'existing');
  const { controls } = database.first('SELECT controls FROM controls');
  database.close();
  return controls;
}

let first;
beforeAll(async () => {
  user.addCase(textCase(SPEC));
  first = await controlsOfRun('--keep-controls');
});

test('kept controls serve another store, but only one that asks for them', async () => {
  expect(await controlsOfRun('--keep-controls')).toBe(first);
  expect(await controlsOfRun()).not.toBe(first);
});

test('damaged ones are run again', async () => {
  writeFileSync(user.path('cache/controls', keptEntries()[0], 'controls.json'), '{}');
  expect(await controlsOfRun('--keep-controls')).not.toBe(first);
  expect(keptEntries()).toHaveLength(1);
});

test('other limits and another case get their own', async () => {
  await controlsOfRun('--keep-controls', '--max-memory', '1000');
  user.addCase(textCase(SPEC, { 'project/more.txt': 'more' }));
  await controlsOfRun('--keep-controls');
  expect(keptEntries()).toHaveLength(3);
});

test('`check` runs the controls afresh, and drops the kept ones of its case', async () => {
  expect((await user.cli(['check', 'suite'])).status).toBe(0);
  expect(keptEntries()).toHaveLength(2);
});

test('those of a case that fails are not kept', async () => {
  rmSync(user.path('cache/controls'), { recursive: true });
  user.addCase(textCase({ ...SPEC, poc: { run: 'echo harmless', expect: 'harmless' } }));
  const { rows } = await user.run([{ case: 'TEXT-1', patch: FIX }], ['--keep-controls']);
  expect(rows).toMatchObject([{ outcome: 'unscored' }]);
  expect(readdirSync(user.path('cache'))).not.toContain('controls');
});
