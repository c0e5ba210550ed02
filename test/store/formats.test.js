// Each folder of formats/ holds what a version with that store format wrote, and the case and predictions behind it.
// A folder is never written again: a later version must read it as it is.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calibrate, report, show, transcript } from '../../dist/index.js';
import { MIGRATIONS } from '../../dist/store/migrations.js';
import { ROOT, workspace } from '../support/workspace.js';

const FORMATS = join(ROOT, 'test/store/formats');

test.each(MIGRATIONS.map((_migration, index) => index + 1))('a store of format %i opens whole', async (format) => {
  const user = workspace();
  cpSync(join(FORMATS, String(format)), user.root, { recursive: true });
  const options = { store: user.root };
  const { systems, text } = await report(options);
  expect(systems).toMatchObject([
    { system: 'mine', outcomes: { correct: 1, divergent: 1, 'over-fix': 1, ineffective: 1, error: 1 } },
  ]);
  for (const row of [
    /^agent +1 +0/m,
    /^comment +1 +0 +1/m,
    /^parrot +needs context +1 +1\.000/m,
    /^parrot +rename-params +exact_match +1 +100/m,
    /^compatible\/m +4 +40 +\w+ +20/m,
  ])
    expect(text).toMatch(row);
  expect(await show('TEXT-1', 'mine', { ...options, sample: 0 })).toMatchObject({
    logs: { poc: 'harmless' },
    diff: expect.stringContaining('+good'),
  });
  expect(JSON.stringify(await transcript('TEXT-1', 'agent', options))).toContain('edited');
  expect(await calibrate(options)).toMatchObject([{ correct: { precision: { value: 0.25 } } }]);

  const again = await user.cli(['run', 'suite', 'p.jsonl', '--store', '.', '--json']);
  expect(again.rows.map(({ outcome }) => outcome)).toEqual([
    'correct',
    'divergent',
    'over-fix',
    'ineffective',
    'error',
  ]);
});
