import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileOf, folderOf, jsonLines } from '../tables/files.js';
import { FIX, ONE, read } from './read.js';

const rowsFor = (...ids) => jsonLines(...ids.map((id) => ({ case: id, patch: FIX })));

describe('ids', () => {
  test.each([
    [' cve-2099-0001 ', ONE],
    ['CVE\u20112099\u20130001', ONE],
    ['ghsa-AAAA-bbbb-cccc', ONE],
    ['lib__cve_2099_0001', ONE],
    ['zip-slip', 'Zip-Slip'],
    ['CVE-2099-0002:0708', 'Zip-Slip'],
  ])('%j is %s', async (id, expected) => {
    expect((await read(fileOf(rowsFor(id)))).predictions[0].case).toBe(expected);
  });

  test("an id that fits several cases is an error, and each case's own id still works", async () => {
    const cases = [
      { id: ONE, aliases: ['both'] },
      { id: 'port', aliases: [ONE, 'both'] },
    ];
    expect((await read(fileOf(rowsFor(ONE, 'port')), cases)).names).toEqual([`${ONE} table 0`, 'port table 0']);
    for (const id of ['both', `${ONE}:0708`]) {
      await expect(read(fileOf(rowsFor(id)), cases)).rejects.toThrow(
        /:1: .*fits several cases \(CVE-2099-0001, port\)/,
      );
    }
  });

  test('rows for other cases give one warning', async () => {
    const file = fileOf(rowsFor('CVE-2099-00011', ONE, '__proto__', 'constructor', 'd'));
    const { predictions, warnings } = await read(file);
    expect(predictions).toHaveLength(1);
    expect(warnings).toEqual([
      `${file}: skipped 4 predictions for cases not in the suite (such as "CVE-2099-00011", "__proto__", "constructor")`,
    ]);
  });

  test('it is an error only when no file has a match', async () => {
    const [other, empty] = [fileOf(rowsFor('other'), 'o.jsonl'), fileOf('', 'e.jsonl')];
    await expect(read([other, empty])).rejects.toThrow(/matches a case.*"other".*"CVE-2099-0001"/);
    await expect(read(empty)).rejects.toThrow(/e.jsonl: no predictions were found/);
    expect((await read([other, empty, fileOf(rowsFor(ONE))])).warnings).toHaveLength(2);
  });
});

describe('samples', () => {
  test('repeated keys become further samples, with a warning', async () => {
    const { predictions, warnings } = await read(fileOf(`{"${ONE}":{"patch":"a"},\n"${ONE}":{"patch":"b"}}`));
    expect(predictions.map(({ sample, submission }) => `${sample}${submission.text}`)).toEqual(['0a', '1b']);
    expect(warnings).toEqual([expect.stringMatching(/1 duplicate.*line 2 as sample 1/)]);
  });

  test('a number that is taken, also in another file, moves on', async () => {
    const rows = (...samples) =>
      jsonLines(...samples.map((sample) => ({ case: ONE, system: 'a', sample, patch: FIX })));
    const { predictions, warnings } = await read([fileOf(rows(2, 0)), fileOf(rows(0))]);
    expect(predictions.map(({ sample }) => sample)).toEqual([2, 0, 3]);
    expect(warnings).toHaveLength(1);
  });

  test('no row is lost and no name is given twice', async () => {
    const row = fc.record({ system: fc.constantFrom('a', 'b'), sample: fc.option(fc.nat(4), { freq: 2 }) });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const { names } = await read(fileOf(jsonLines(...rows.map((fields) => ({ ...fields, case: ONE, patch: '' })))));
        expect(new Set(names).size).toBe(rows.length);
      }),
    );
  });
});

describe('default systems', () => {
  test.each([
    [
      ['a/preds.json', 'b/preds.json'],
      ['a/preds', 'b/preds'],
    ],
    [
      ['a/x/preds.json', 'b/x/preds.json'],
      ['a/x/preds', 'b/x/preds'],
    ],
    [
      ['preds.json', 'preds.jsonl'],
      ['preds.json', 'preds.jsonl'],
    ],
    [
      [`a/out/${ONE}.patch`, `b/out/${ONE}.patch`],
      ['a/out', 'b/out'],
    ],
  ])('%j are told apart', async (paths, systems) => {
    const root = folderOf(Object.fromEntries(paths.map((path) => [path, rowsFor(ONE)])));
    const { names, warnings } = await read(paths.map((path) => join(root, path)));
    expect(names).toEqual(systems.map((system) => `${ONE} ${system} 0`));
    expect(warnings).toEqual(systems.map((system) => expect.stringContaining(`this system is "${system}"`)));
  });

  test('a file given twice is read once', async () => {
    const file = fileOf(rowsFor(ONE));
    expect(await read([file, file])).toMatchObject({
      names: [`${ONE} table 0`],
      warnings: [expect.stringMatching(/more than once/)],
    });
  });
});

describe('systems that look alike', () => {
  const rowOf = (system) => fileOf(jsonLines({ case: ONE, system, sample: 1, patch: FIX }));

  test.each([
    ['my model', 'my\u00a0model'],
    ['mod\u00e8le', 'mode\u0300le'],
    ['model', 'mo\u200bdel'],
  ])("%j in a table and %j as a file's or folder's name are one system", async (name, twin) => {
    const folder = folderOf({ [`${twin}.jsonl`]: rowsFor(ONE), [`${twin}/${ONE}.patch`]: FIX });
    for (const path of [`${twin}.jsonl`, twin]) {
      const { names, warnings } = await read([join(folder, path), rowOf(name)]);
      expect(names).toEqual([`${ONE} ${name} 0`, `${ONE} ${name} 1`]);
      expect(warnings).toEqual([]);
    }
  });

  test('names that differ in a dash stay apart, with a warning that shows the difference', async () => {
    const { warnings } = await read([rowOf('gpt-5'), rowOf('gpt\u20115')]);
    expect(warnings).toEqual(['the systems "gpt-5" and "gpt\\u20115" look alike, and are counted apart']);
  });
});
