import { execFileSync } from 'node:child_process';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_ROW_SIZE, readRows, readText } from '../../src/lib/tables/index.js';
import { collect, fileOf, folderOf, jsonLines, quoted } from './files.js';

const OPTIONS = { columns: ['id', 'the_text'] };
const rowsOf = (content, options = OPTIONS) => collect(readRows(fileOf(content), options));
const fieldsOf = async (content, options) => (await rowsOf(content, options)).map(({ fields }) => ({ ...fields }));

const ROWS = [
  { id: 'a', the_text: ' one, "two";\r\n\t{three}\\\n' },
  { id: 'b', the_text: '' },
];
const CELL = quoted(ROWS[0].the_text);
const CSV = `id,the_text\na,${CELL}\nb,\n`;

const WRITERS = {
  'JSON Lines': (rows) => jsonLines(...rows),
  'a JSON array': (rows) => JSON.stringify(rows, null, 2),
  'a keyed object': (rows) => JSON.stringify(Object.fromEntries(rows.map((row, index) => [`k${index}`, row]))),
  CSV: (rows) => `id,the_text\n${rows.map((row) => `${row.id},${quoted(row.the_text)}\n`).join('')}`,
};

describe.each(Object.entries(WRITERS))('%s', (_, write) => {
  test('keeps any text, wherever a chunk ends', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'"\\{}[],: \r\néx🙂'), minLength: 20, maxLength: 60 });
    const property = fc.asyncProperty(fc.array(text, { minLength: 4 }), fc.nat(150), async (texts, before) => {
      const rows = ['x'.repeat(65_500 - before), ...texts].map((value) => ({ id: 'a', the_text: value }));
      expect(await fieldsOf(write(rows))).toEqual(rows);
    });
    await fc.assert(property, { numRuns: 60 });
  });

  test('is read from a pipe, and gives rows before the pipe ends', async () => {
    const pipe = join(folderOf({}), 'pipe');
    execFileSync('mkfifo', [pipe]);
    const text = write(Array.from({ length: 40 }, () => ({ id: 'a', the_text: 'x'.repeat(2000) })));
    const rows = readRows(pipe, OPTIONS);
    const first = rows.next();
    const writer = await open(pipe, 'w');
    await writer.writeFile(text.slice(0, -10));
    expect((await first).value.fields.id).toBe('a');
    await writer.writeFile(text.slice(-10));
    await writer.close();
    expect(await collect(rows)).toHaveLength(39);
  });

  test('takes a row of several megabytes', async () => {
    const [row] = await fieldsOf(write([{ id: 'a', the_text: '+ "line"\n'.repeat(600_000) }]));
    expect(row.the_text).toHaveLength(5_400_000);
  });
});

test.each(
  Object.entries({
    'blank lines and CRLF': `\r\n${jsonLines(...ROWS).replaceAll('\n', '\r\n \r\n')}`,
    'files joined with their marks': ROWS.map((row) => `\uFEFF${JSON.stringify([row])}`).join('\n'),
    'pretty-printed objects': ROWS.map((row) => JSON.stringify(row, null, 2)).join('\n'),
    'trailing commas': JSON.stringify(ROWS).replace(/""}]$/, '"",},]'),
    'a comment and a fence around JSON': `# run 3\n\`\`\`json\n${jsonLines(...ROWS)}\`\`\`\n`,
    'other spellings of JSON names': jsonLines(...ROWS).replaceAll('the_text', ' The-Text'),
    'UTF-16 CSV': Buffer.from(`\uFEFF${CSV}`, 'utf16le'),
    semicolons: `id;the_text\r\na;${CELL}\r\nb;\r\n`,
    'tabs and no last line break': `ID\tThe Text \na\t${CELL}\nb\t`,
    'a sep line': `sep=:\nid:the_text\na:${CELL}\nb:\n`,
    'title rows': `[Draft] 5" results, March\nId,7\n\n${CSV}`,
    'a fence around CSV': `\`\`\`csv\n${CSV}\`\`\``,
    'spaces after commas': `id, the_text\na, ${CELL}\nb, \n`,
    'an index column and empty rows': `,id,the_text,\n0,a,${CELL},\n,,,\n\n1,b\n`,
    'a repeated header': `id,the_text\na,${CELL}\nid,the_text\nb,\n`,
  }),
)('%s read as the clean file does', async (_, content) => {
  expect(await fieldsOf(content)).toEqual(ROWS);
});

test('with no known columns, the first line with several cells is the header', async () => {
  expect(await fieldsOf('Results\nA;B\n1;2,5\n', {})).toEqual([{ a: '1', b: '2,5' }]);
});

test('text inside a cell is never taken for the header', async () => {
  expect(await fieldsOf('id,txet\na,"x\nid,the_text\n"\n')).toEqual([{ id: 'a', txet: 'x\nid,the_text\n' }]);
});

test.each([OPTIONS, {}])('a row that begins with an object is not a keyed object (%j)', async (options) => {
  const row = { meta: { a: 1 }, error: null, id: 'a' };
  expect(await fieldsOf(JSON.stringify(row, null, 2), options)).toEqual([row]);
});

test('a keyed object keeps repeated keys, their spelling and their order', async () => {
  const rows = await rowsOf('{\n"B-1": {"id": 1},\n"2": null,\n"B-1":\n{"id": 3}}');
  expect(rows.map(({ key, fields, place }) => [key, fields.id, place.line])).toEqual([
    ['B-1', 1, 2],
    ['2', undefined, 3],
    ['B-1', 3, 4],
  ]);
});

test.each([
  ['\n{"id":1}\r\n\r\n{"id":2}\r{"id":3}', [2, 4, 5]],
  ['[\n{\n"id":1},\n{"id":2}]', [2, 4]],
  ['title\r\nid,the_text\r\na,"1\r\n2\r\n"\r\n\r\nb,\r\n', [3, 7]],
])('rows know their first line in %j', async (content, lines) => {
  expect((await rowsOf(content)).map(({ place }) => place.line)).toEqual(lines);
});

test("Python's NaN is null, outside strings only", async () => {
  expect(await fieldsOf('{"id": "\\"NaN,]", "the_text": NaN}')).toEqual([{ id: '"NaN,]', the_text: null }]);
});

test.each(['{"id":"a","__proto__":"x"}', 'id,__proto__\na,x'])('__proto__ stays data in %j', async (content) => {
  const [{ fields }] = await rowsOf(content);
  expect(Object.entries(fields)).toContainEqual(['__proto__', 'x']);
  expect(fields.constructor).toBeUndefined();
});

test.each(['', ' \n', '[]', '{}', 'id,the_text\n'])('%j has no rows', async (content) => {
  expect(await rowsOf(content)).toEqual([]);
});

test.each([
  ['{"id":1}\n{"id":"cut\n{"id":3}\n', /:2: broken JSON: the line ends inside a string/],
  ['{"id":1}\n{"id":2\n{"id":3}\n', /:2: .*cut off, or a bracket is missing/],
  ['[{"id":1},\n{"id":2}', /:2: broken JSON: expected "," or "\]", but the file is cut off/],
  ['[{"id":1}\n{"id":2}]', /:2: broken JSON: expected "," or "\]", found "{"/],
  ['[{\n"id":1\n"x":2}]', /:3: broken JSON: /],
  ["{'id': 1}", /:1: broken JSON: expected a name in double quotes/],
  ['{"id":1}\n}', /:2: broken JSON: expected a value/],
  ['{"id":1}\nDone.', /:2: broken JSON/],
  ['Starting\n{"id":1}', /:2: JSON starts here, after other text/],
  ['[{"id":1},\n7]', /:2: a row must be a JSON object, not a number/],
  ['{"a":{"id":1},\n"b":"text"}', /:2: a row must be a JSON object, not text/],
  ['{"id":1,"id":2}', /:1: this row has two fields of the same name/],
  ['id,ID\n1,2\n', /:2: "id" appears twice/],
  ['id,the_text\na,"1\n2"\nb,"cut\noff', /:4: broken CSV: a quoted cell in this row never ends/],
  ['id,the_text\né,1\nb', /:3: the file is cut off/],
  ['id,the_text\na,"say "hi""\n', /:2: broken CSV: a stray quote/],
  ['id,the_text\na,1,2\n', /:2: this row has 3 cells and the header has 2/],
  ['diff --git a/x b/x\n', /:1: this is a diff, not a table/],
  [Buffer.from('PK\x03\x04\x14\0'), /spreadsheet/],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /spreadsheet/],
  [gzipSync(CSV), /gzip/],
  [Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), /binary file/],
])('bad input %# is refused with its place and cause', async (content, message) => {
  const file = fileOf(content);
  await expect(collect(readRows(file, OPTIONS))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
    place: { file },
  });
});

test('a missing file and a folder are input errors', async () => {
  const folder = folderOf({});
  await expect(collect(readRows(join(folder, 'gone.csv')))).rejects.toThrow(/gone.csv: no such file/);
  await expect(readText(folder)).rejects.toThrow(/is a folder/);
});

test.each(['{"id":1}\n{"id":"', 'id,the_text\na,"'])('a row over the limit is refused after %j', async (start) => {
  await expect(rowsOf(start + 'x'.repeat(MAX_ROW_SIZE + 100))).rejects.toThrow(
    /:2: this row is over the limit of 64 MB/,
  );
});
