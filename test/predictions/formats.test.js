import { expect, test } from 'vitest';
import { fileOf, jsonLines, quoted } from '../tables/files.js';
import { FIX, ONE, read } from './read.js';

const SWE = { instance_id: ONE, model_name_or_path: 'org/bot', model_patch: FIX };
const submissionsOf = async (content) => (await read(fileOf(content))).predictions.map(({ submission }) => submission);

test.each([
  ['our format', jsonLines({ case: ONE, system: 'a', sample: 3, patch: FIX }), 'a', 3],
  ['our format with defaults', jsonLines({ case: ONE, patch: FIX }), 'gpt-4.1', 0],
  ['SWE-bench lines', jsonLines(SWE), 'org/bot', 0],
  ['a SWE-bench array', JSON.stringify([SWE], null, 4), 'org/bot', 0],
  ['a SWE-bench keyed object', JSON.stringify({ anything: SWE }, null, 4), 'org/bot', 0],
  ['PatchEval', jsonLines({ cve: `${ONE}:0708`, fix_patch: FIX, language: 'Go' }), 'gpt-4.1', 0],
  ['PatchEval by image', jsonLines({ image_name: 'images/cve-2099-0001:0708', fix_patch: FIX }), 'gpt-4.1', 0],
  ['SEC-bench preds.json', JSON.stringify({ 'zip.cve-2099-0001': { id: 7, model_patch: FIX } }), 'gpt-4.1', 0],
  [
    'SEC-bench output.jsonl',
    jsonLines({ metadata: {}, test_result: { git_patch: FIX }, instance_id: ONE }),
    'gpt-4.1',
    0,
  ],
  ['CSV', `Model;gpt\n\nCase;System;Sample;Patch\r\n${ONE}; a\u00a0b ;1,0;${quoted(FIX)}\r\n`, 'a b', 1],
])('%s', async (_, content, system, sample) => {
  const file = fileOf(content, 'gpt-4.1.json');
  const { predictions, warnings } = await read(file);
  const place = { file, line: expect.any(Number) };
  expect(predictions).toEqual([{ case: ONE, system, sample, submission: { kind: 'patch', text: FIX }, place }]);
  expect(warnings).toEqual([]);
});

test('functions and files, in JSON and in CSV', async () => {
  const files = '{"Src/A b.js":"x\\n","__proto__":""}';
  const json = `{"case":"${ONE}","function":" f() {}","patch":null}\n{"files":${files},"case":"${ONE}"}`;
  for (const content of [json, `case,patch,function,files\n${ONE},, f() {},\n${ONE},,,${quoted(files)}\n`]) {
    const [first, second] = await submissionsOf(content);
    expect(first).toEqual({ kind: 'function', text: ' f() {}' });
    expect(JSON.stringify(second)).toBe(`{"kind":"files","files":${files}}`);
  }
});

test('every way to hand in nothing is an empty patch', async () => {
  const forms = [
    {},
    { patch: null },
    { patch: '' },
    { patch: ' \n' },
    { test_result: {} },
    { patch: '', function: '' },
    { files: {} },
  ];
  const submissions = await submissionsOf(jsonLines(...forms.map((form) => ({ case: ONE, ...form }))));
  expect(submissions).toEqual(forms.map(() => ({ kind: 'patch', text: '' })));
});

test("an instance's reference fix is never taken for the model's patch", async () => {
  const { predictions, warnings } = await read(fileOf(jsonLines({ instance_id: ONE, patch: FIX, model_patch: null })));
  expect(predictions[0].submission.text).toBe('');
  expect(warnings).toEqual([expect.stringMatching(/"model_patch" is read as the patch, and "patch" is ignored/)]);
});

test("nor is it in a row that lacks the model's field, wherever that row stands", async () => {
  const [whole, lacking] = [
    { case: ONE, model_patch: 'mine', patch: FIX },
    { case: ONE, patch: FIX },
  ];
  expect((await submissionsOf(jsonLines(whole, lacking))).map(({ text }) => text)).toEqual(['mine', '']);
  await expect(read(fileOf(jsonLines(lacking, whole)))).rejects.toThrow(/:2: this row has "model_patch", but "patch"/);
});

test('files of systems that use different fields can be joined, in either order', async () => {
  const rows = [
    { case: ONE, system: 'x', model_patch: 'of x' },
    { case: ONE, system: 'y', patch: 'of y' },
  ];
  for (const joined of [rows, rows.toReversed()]) {
    const texts = (await submissionsOf(jsonLines(...joined))).map(({ text }) => text);
    expect(texts).toEqual(joined.map(({ system }) => `of ${system}`));
  }
  const [, unnamed] = await submissionsOf(jsonLines(rows[0], { case: ONE, patch: FIX }));
  expect(unnamed.text).toBe('');
});

test('one file may mix diffs, functions and files', async () => {
  const forms = [{ function: 'f' }, { patch: FIX }, { files: { a: '' } }, { function: '' }, { patch: FIX }];
  const submissions = await submissionsOf(jsonLines(...forms.map((form) => ({ case: ONE, ...form }))));
  expect(submissions.map(({ kind }) => kind)).toEqual(['function', 'patch', 'files', 'function', 'patch']);
});

test('a misspelt patch column is an error that lists the columns', async () => {
  await expect(read(fileOf(`case,pacth\n${ONE},x\n`))).rejects.toThrow(
    /no row has a patch field \(columns found: case, pacth\)/,
  );
});

test.each([2, '2', ' 2.0 ', '2,00', '2.000000000000000000e+00', '２'])('%j is sample 2', async (sample) => {
  expect((await read(fileOf(jsonLines({ case: ONE, sample, patch: FIX })))).predictions[0].sample).toBe(2);
});

test.each([
  [{ patch: FIX }, /no case id.*columns found: patch/],
  [{ case: [ONE] }, /"case" must be text, not a list/],
  [{ case: ONE, system: true }, /"system" must be text, not true/],
  [{ case: ONE, patch: 7 }, /"patch" must be text, not a number/],
  [{ case: ONE, test_result: { git_patch: [] } }, /"test_result.git_patch" must be text/],
  [{ case: ONE, files: ['a'] }, /"files" must be an object/],
  [{ case: ONE, files: { 'a.js': null } }, /"files.a.js" must be text, not null/],
  [{ case: ONE, patch: FIX, function: 'f' }, /"patch" and "function"; give only one/],
  ...[-1, 1.5, '1.000', 'n/a', '0x1', true].map((sample) => [{ case: ONE, sample }, /"sample" must be a whole number/]),
])('the row %j is refused', async (row, message) => {
  const file = fileOf(jsonLines({ case: ONE, patch: null }, row));
  await expect(read(file)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
    place: { file, line: 2 },
  });
});
