import { parquetWriteBuffer } from 'hyparquet-writer';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { findDamage } from '../../src/inputs/corpora/damage.js';
import { readCorpus } from '../../src/inputs/corpora/index.js';
import { applyTokenDiff } from '../../src/inputs/predictions/token-diff.js';
import { csvText } from '../../src/lib/tables/csv-text.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const [before, after] = [' int f(int a) {\r\n  return a;\n}\n', 'int f(int a) {\n  return a & 1; // "é"\n}\n'];

async function read(name, content, options) {
  if (content !== undefined) user.write({ [name]: content });
  const [pairs, warnings] = [[], []];
  for await (const { place, columns, ...pair } of readCorpus(user.path(name), {
    ...options,
    onWarning: (text) => warnings.push(text),
  }))
    pairs.push(pair);
  return { pairs, warnings };
}

test('one table reads the same from JSON Lines, JSON, CSV, Parquet and xlsx', async () => {
  const row = { id: 7, language: 'C', cwe: 'CWE-020', before, after };
  const columnData = Object.entries({ ...row, id: 7n }).map(([name, value]) => ({ name, data: [value] }));
  await writeWorkbook([
    ['My functions'],
    Object.keys(row),
    Object.values({ ...row, before: before.replace('\r', '_x000D_') }),
  ]).toFile(user.path('t.xlsx'));
  const tables = {
    't.jsonl': jsonLines([row]),
    't.json': JSON.stringify([row]),
    't.csv': csvText([Object.keys(row), Object.values(row)]),
    't.parquet': Buffer.from(parquetWriteBuffer({ columnData })),
    't.xlsx': undefined,
  };
  for (const [name, content] of Object.entries(tables)) {
    expect((await read(name, content)).pairs, name).toEqual([
      { id: '7', language: 'c', cwe: ['CWE-20'], before, after },
    ]);
  }
});

test('CleanVul, and a table with names of its own', async () => {
  const cleanVul = {
    func_before: before,
    func_after: after,
    extension: 'js',
    commit_url: `https://host.test/o/zip/commit/${'a'.repeat(40)}`,
    cwe_id: "['CWE-79']",
  };
  const { pairs, warnings } = await read('c.jsonl', jsonLines([cleanVul, { ...cleanVul, extension: 'cs' }]));
  expect(pairs).toMatchObject([
    { id: '0', language: 'javascript', cwe: ['CWE-79'], project: 'zip', commit: 'a'.repeat(40) },
  ]);
  expect(warnings).toEqual([expect.stringContaining('left out 1 row: in a language')]);
  const own = await read('o.jsonl', jsonLines([{ 'Old Code': before, new: after }]), {
    columns: { before: 'Old Code', after: 'new' },
    assumeLanguage: 'C++',
  });
  expect(own.pairs).toMatchObject([{ before, after, language: 'cpp' }]);
});

test('PrimeVul: only a vulnerable function that its own fix follows is a pair', async () => {
  const row = (idx, target, commit_id) => ({ idx, target, commit_id, func: target ? before : after });
  const { pairs, warnings } = await read(
    'p.jsonl',
    jsonLines([row(1, 1, 'a'), row(2, 1, 'b'), row(3, 0, 'b'), row(4, 1, 'c'), row(5, 0, 'd')]),
  );
  expect(pairs).toMatchObject([{ id: '2', before, after }]);
  expect(warnings).toHaveLength(2);
});

test('CVEfixes: overloads pair up by their signature', async () => {
  const database = new Sqlite(user.path('fixes.db'));
  database.exec(`CREATE TABLE fixes (cve_id, hash, repo_url); CREATE TABLE cwe_classification (cve_id, cwe_id);
    CREATE TABLE file_change (file_change_id, hash, filename, programming_language);
    CREATE TABLE method_change (method_change_id, file_change_id, name, signature, code, before_change);
    INSERT INTO fixes VALUES ('CVE-2099-1', 'abc', 'zip'); INSERT INTO cwe_classification VALUES ('CVE-2099-1', 'CWE-22');
    INSERT INTO file_change VALUES (1, 'abc', 'A.java', 'Java');
    INSERT INTO method_change VALUES (1, 1, 'f', 'f()', 'old f', 'True'), (2, 1, 'f', 'f(a)', 'new f(a)', 'False'),
      (3, 1, 'f', 'f()', 'new f', 'False'), (4, 1, 'g', 'g()', 'old g', 'True'), (5, 1, 'g', 'g(b)', 'new g', 'False')`);
  database.close();
  expect((await read('fixes.db')).pairs).toMatchObject([
    { before: 'old f', after: 'new f', language: 'java', cve: 'CVE-2099-1', cwe: ['CWE-22'] },
    { before: 'old g', after: 'new g' },
  ]);
});

test.each([
  [[{ id: 'a', language: 'c', old: '' }], 'bad.jsonl:1: this row has no vulnerable and fixed function'],
  [[{ before, after }], 'bad.jsonl:1: this row does not say its language'],
  [Array(2).fill({ id: 'a', language: 'c', before, after }), 'bad.jsonl:2: the id a is also that of line 1'],
])('a bad row is named (%#)', async (rows, message) => {
  await expect(read('bad.jsonl', jsonLines(rows))).rejects.toThrow(message);
});

test.each([
  ['int f(void) { a; }', 'int f(void) { b; }', []],
  ['int f(void) { a; }', 'int f(void)\n{\n  a;\n}', ['unchanged']],
  ['int f(void) { a; }', 'int f(void) { a; /* safe */ }', ['comment-only']],
  ['f(void) { a; }', 'f(void) { if (b) { a; }', ['cut-off', 'lost-return-type']],
])('%j with %j has the damage %j', (one, other, damage) => {
  expect(findDamage({ before: one, after: other, language: 'c' })).toEqual(damage);
});

test.each([
  ['<S2SV_ModStart> x ( a + n <S2SV_ModEnd> , 1 )', 'x ( a + n , 1 ) ; y ( a ) ; y ( a ) ;', false],
  ['<S2SV_ModStart> <S2SV_null> <S2SV_null> <S2SV_null> first ;', 'first ; x ( a , 1 ) ; y ( a ) ; y ( a ) ;', false],
  ['<S2SV_ModStart> y ( a + 1', 'x ( a , 1 ) ; y ( a + 1 ) ; y ( a ) ;', true],
  ['<S2SV_ModStart> no such place z', undefined, undefined],
])('the token diff %s', (diff, expected, isAmbiguous) => {
  const applied = applyTokenDiff('x ( a , 1 ) ; y ( a ) ; y ( a ) ;'.split(' '), diff);
  expect([applied?.tokens.join(' '), applied?.isAmbiguous]).toEqual([expected, isAmbiguous]);
});
