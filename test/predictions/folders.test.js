import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPredictions } from '../../src/inputs/predictions/readers/index.js';
import { folderOf } from '../tables/files.js';
import { FIX, ONE, read } from './read.js';

test('a folder is one system, and reads the same as its files one by one', async () => {
  const root = folderOf({
    [`gpt/${ONE}.patch`]: Buffer.from(`\uFEFF${FIX}`, 'utf16le'),
    'gpt/zip-slip.DIFF': '\n',
    [`gpt/._${ONE}.patch`]: '\0\0\0\0',
    'gpt/notes.txt': 'ignored',
  });
  const folder = await read(`${join(root, 'gpt')}/`);
  expect(folder.names).toEqual([`${ONE} gpt 0`, 'Zip-Slip gpt 0']);
  expect(folder.predictions.map(({ submission }) => submission.text)).toEqual([FIX, '']);
  expect(await read([join(root, `gpt/${ONE}.patch`), join(root, 'gpt/zip-slip.DIFF')])).toEqual(folder);
});

test('sub-folders are systems, unless named after a case', async () => {
  const root = folderOf({
    [`a/${ONE}.patch`]: FIX,
    [`b/hot/${ONE}.patch`]: FIX,
    'c/zip-slip/patch.diff': FIX,
    'c/other.diff': FIX,
  });
  symlinkSync(root, join(root, 'a/loop'));
  const { names, warnings } = await read(root);
  expect(names).toEqual([`${ONE} a 0`, `${ONE} b/hot 0`, 'Zip-Slip c 0']);
  expect(warnings).toEqual([expect.stringMatching(/skipped 1 prediction .*"other"/)]);
});

test('several files for one case are samples in natural order', async () => {
  const root = folderOf({ [`${ONE}-10.patch`]: 'c', [`${ONE}-2.patch`]: 'b', [`${ONE}.patch`]: 'a' });
  const { predictions } = await read(root);
  expect(predictions.map(({ sample, submission }) => `${sample}${submission.text}`)).toEqual(['0a', '1b', '2c']);
});

test('a folder with no patch is an error', async () => {
  await expect(read(folderOf({ 'preds.json': '{}' }))).rejects.toThrow(/no .patch or .diff file/);
});

test('a missing path is an error before the first prediction', async () => {
  const root = folderOf({ [`${ONE}.patch`]: FIX });
  const predictions = readPredictions([root, join(root, 'gone.jsonl')], [{ id: ONE, aliases: [] }], () => {});
  await expect(predictions.next()).rejects.toThrow(/gone.jsonl: no such file/);
});
