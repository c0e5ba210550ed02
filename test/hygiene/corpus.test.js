import { readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findExternalNames } from '../../src/features/corpus/external-names.js';
import { computeFingerprint } from '../../src/features/corpus/overlap/fingerprint.js';
import { corpusOverlap, lintCorpus, report, sampleCorpus, score, splitCorpus } from '../../src/index.js';
import { certainDay } from '../../src/lib/dates.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const rowOf = (n, more = {}) => ({
  ...{
    id: `r${n}`,
    language: 'c',
    cwe: `CWE-${n % 3}`,
    commit: `${n}`.padStart(7, 'a').padEnd(40, '0'),
    project: `p${n % 10}`,
  },
  before: `int f${n}(char *text, int size) {\n  return text[size + ${n}];\n}`,
  after: `int f${n}(char *text, int size) {\n  return size < ${n % 2 ? 'LIMIT' : '9'} ? text[size + ${n}] : 0;\n}`,
  ...more,
});
const rowsOf = (count, more = () => ({})) => Array.from({ length: count }, (_, n) => rowOf(n, more(n)));
const corpus = (name, rows) => {
  user.write({ [name]: jsonLines(rows) });
  return user.path(name);
};
const read = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const idsIn = (file) =>
  read(file)
    .map(({ id }) => id)
    .sort();

test('sample: stratified, seeded, nested, blind to order, with a pool that shares no commit', async () => {
  const rows = rowsOf(90, (n) => ({ commit: `c${Math.floor(n / 2)}`, ...(n < 6 && { after: 'x\n'.repeat(50) }) }));
  const draw = async (name, from, options) => {
    const out = user.path(`${name}.jsonl`);
    return {
      ...(await sampleCorpus(corpus('all.jsonl', from), { out, perCwe: 8, maxLines: 10, ...options })),
      ids: idsIn(out),
    };
  };
  const first = await draw('s', rows, { pool: 2, subsets: [3] });
  expect(first).toMatchObject({ strata: { 'CWE-0': 8, 'CWE-1': 8, 'CWE-2': 8 }, excluded: { 'too-long': 6 } });
  expect((await draw('reversed', rows.toReversed())).ids).toEqual(first.ids);
  expect((await draw('other', rows, { seed: 2 })).ids).not.toEqual(first.ids);
  expect((await draw('small', rows, { perCwe: 3 })).ids).toEqual(idsIn(user.path('s-3.jsonl')));
  expect(first.ids).toEqual(expect.arrayContaining(idsIn(user.path('s-3.jsonl'))));
  const commits = read(user.path('s.jsonl')).map(({ commit }) => commit);
  expect(read(user.path('s-pool.jsonl')).map(({ commit }) => commits.includes(commit))).toEqual(Array(6).fill(false));
});

describe('split', () => {
  const split = async (rows, options) =>
    (await splitCorpus(corpus('all.jsonl', rows), { out: workspace().path('split'), ...options })).map(({ file }) =>
      read(file),
    );
  const dated = rowsOf(100, (n) => ({ commit: `c${Math.floor(n / 2)}`, date: `${1970 + Math.floor(n / 2)}-03-17` }));

  test.each(['commit', 'project', 'date'])('by %s keeps every row, and no group on two sides', async (by) => {
    const parts = await split(dated, { by, validation: 0.2 });
    expect(parts.map((part) => part.length)).toEqual([60, 20, 20]);
    for (const key of new Set([by, 'commit']))
      expect(parts.flatMap((part) => [...new Set(part.map((row) => row[key]))])).toHaveLength(
        new Set(dated.map((row) => row[key])).size,
      );
  });

  test('at a day, a late duplicate of a training row stays out of the test set', async () => {
    const warnings = [];
    const late = { ...dated[0], id: 'late', commit: 'other', date: '1 May 2030' };
    const [train, tested] = await split([...dated, late], {
      by: 'date',
      at: '2018-01-01',
      onWarning: (text) => warnings.push(text),
    });
    expect([tested.map(({ id }) => id), train.at(-1).date]).toEqual([['r96', 'r97', 'r98', 'r99'], '2030-05-01']);
    expect(warnings).toEqual([expect.stringContaining('1 later row')]);
  });

  test.each([
    ['03/04/2020', 'all.jsonl:2: row r1: "03/04/2020" is ambiguous'],
    ['', 'all.jsonl:2: row r1 has no date'],
    ['2020-02-30', 'all.jsonl:2: row r1: "2020-02-30" is no clear date'],
    ['19-05-28', 'all.jsonl:2: row r1: "19-05-28" is no clear date'],
  ])('names the row whose date is "%s"', async (date, message) => {
    await expect(split(dated.with(1, { ...dated[1], date }), { by: 'date' })).rejects.toThrow(message);
  });

  test("an ambiguous date follows the flag, or else the file's other dates", async () => {
    const rows = ['25/12/2019', '03/04/2020'].map((date, n) => rowOf(n, { date }));
    expect((await split(rows, { by: 'date' }))[1][0].date).toBe('2020-04-03');
    await expect(split(rows, { by: 'date', dateOrder: 'mdy' })).rejects.toThrow(
      'row r0: "25/12/2019" is not in the order mdy',
    );
    expect((await split([dated[2], rows[1]], { by: 'date', dateOrder: 'mdy' }))[1][0].date).toBe('2020-03-04');
  });

  test.each([
    [{ commit: 'https://example.org/a/commit/abcdef12345' }, { commit: 'abcdef12345' }],
    [{ cve: 'GHSA-jfhm-cfgh-pqrv' }, { cve: 'ghsa-jfhm-cfgh-pqrv' }],
    [{ cve: 'CVE-2020-1, CVE-2020-2' }, { cve: 'cve-2020-2' }],
  ])('%j and %j are one group', async (one, other) => {
    await expect(split([rowOf(1, one), rowOf(2, other)], { by: 'commit' })).rejects.toThrow('leaves no row for test');
  });

  test("refuses a folder that holds another split's validation set", async () => {
    user.write({ 'old/validation.jsonl': '' });
    await expect(split(dated, { by: 'commit', out: user.path('old') })).rejects.toThrow('is of an earlier split');
  });
});

test.each([
  ...[
    '2021-03-17',
    '2021/3/17',
    '20210317',
    '2021-03-17T23:30:00-08:00',
    '2021-03-17T10:15Z',
    '2021-03-17 10:15:00.123 UTC',
  ],
  ...['17.03.2021', '3/17/21', '3/17/2021 1:05 PM', '17 March 2021', 'Mar 17th, 2021', '17-Mar-21', '2021年3月17日'],
  ...[
    'Wed Mar 17 10:15:00 2021',
    'Wed Mar 17 10:15:00 2021 +0100',
    'Wed, 17 Mar 2021 10:15:00 GMT',
    '44272',
    '1615976100',
    '1615976100000',
  ],
])('%s is a date', (written) => {
  expect(certainDay(written)).toBe('2021-03-17');
});

test('overlap names each kind, and leaves unrelated short functions of one shape alone', async () => {
  const steps = Array.from({ length: 12 }, (_, n) => `  if (p->kind == ${n}) total += weigh(p->items[${n}], limit);`);
  const long = (lines) =>
    `int sum(struct node *p, int limit) {\n  int total = 0;\n${lines.join('\n')}\n  return total;\n}`;
  const renamed = (code) => code.replace(/\b(sum|p|limit|total|weigh|items)\b/g, '$1_2');
  const train = [
    rowOf(1, { cve: 'CVE-2020-1', before: long(steps) }),
    rowOf(2, { before: 'void a(T *p) { lock(p); }' }),
  ];
  const tested = [
    rowOf(10, { commit: 'AAAAAA1' }),
    rowOf(11, { cve: 'cve-2020-1' }),
    rowOf(12, { before: `/* moved */ ${long(steps).replaceAll('\n', ' ')}` }),
    rowOf(13, { before: renamed(long(steps)) }),
    rowOf(14, { before: renamed(long(steps.with(5, '  log(p);'))) }),
    rowOf(15, { before: 'void b(T *q) { lock(q); }' }),
    rowOf(16, { before: 'void b(T *q) { release(q); }', commit: 'aaaaaa1fff' }),
  ];
  const found = [];
  const options = { store: user.path('store'), out: user.path('clean.jsonl'), onResult: (row) => found.push(row.with) };
  await corpusOverlap(corpus('train.jsonl', train), corpus('test.jsonl', tested), options);
  expect(found).toEqual([
    { commit: 'r1' },
    { cve: 'r1' },
    { exact: 'r1' },
    { renamed: 'r1' },
    { near: 'r1' },
    { renamed: 'r2' },
    {},
  ]);
  expect(idsIn(options.out)).toEqual(['r16']);
});

test.each(['unknown', '-', '0', '-1', 'CVE-2020-XXXX', 'CVE-0000-0000'])(
  'the placeholder %s ties no rows',
  async (cell) => {
    const rows = rowsOf(5, () => ({ cve: cell, commit: cell.startsWith('CVE') ? '0000000' : cell }));
    const [train, tested] = [corpus('train.jsonl', rows.slice(0, 1)), corpus('test.jsonl', rows.slice(1))];
    expect(await corpusOverlap(train, tested, { store: user.path('store') })).toMatchObject({ overlapping: 0 });
    const split = (by) => splitCorpus(tested, { by, out: user.path('apart') });
    expect((await split('project')).map((part) => part.rows)).toEqual([3, 1]);
    await expect(split('commit')).rejects.toThrow('has no commit');
  },
);

test("a word of CodeBLEU's keyword lists can be renamed", () => {
  const printOf = (name) => computeFingerprint(`fn f(${name}: T) { open(${name}) }`, 'rust').renamed;
  expect(printOf('path')).toBe(printOf('other'));
});

test('two training sets of one file name each keep their overlap', async () => {
  const [rows, store] = [rowsOf(2), user.path('two-sets')];
  const tested = corpus('test.jsonl', rows);
  const answers = corpus(
    'a.jsonl',
    rows.map(({ id, after }) => ({ case: id, function: after })),
  );
  await score(tested, [answers], { store, metrics: ['exact_match'] });
  for (const folder of ['A', 'B', 'A'])
    await corpusOverlap(corpus(`${folder}/train.jsonl`, [rows[0]]), tested, { store });
  expect((await report({ store })).text.match(/(?<=By overlap with )[^:\s]+/g)).toEqual([
    'A/train.jsonl',
    'B/train.jsonl',
  ]);
});

test('lint names each problem, and writes the rest, but never over a link to its input', async () => {
  const rows = [
    rowOf(0),
    rowOf(1, { after: rowOf(1).before }),
    rowOf(2, { after: `${rowOf(2).before} // checked` }),
    rowOf(3, { file: 'tests/parse.c' }),
    rowOf(4, { before: rowOf(4).before.slice(4) }),
    rowOf(5, { after: rowOf(5).after.slice(0, -1) }),
    rowOf(6),
    rowOf(7, { before: rowOf(6).after }),
    { ...rowOf(0), id: 'again' },
  ];
  const [file, found] = [corpus('lint.jsonl', rows), []];
  await lintCorpus(file, { out: user.path('linted.jsonl'), onResult: ({ problems }) => found.push(...problems) });
  expect(found).toEqual([
    'unchanged',
    'comment-only',
    'test-code',
    'lost-return-type',
    'cut-off',
    'conflicting-labels',
    'conflicting-labels',
    'duplicate',
  ]);
  expect(read(user.path('linted.jsonl'))).toEqual([rows[0]]);
  symlinkSync(file, user.path('link.jsonl'));
  await expect(lintCorpus(file, { out: user.path('link.jsonl') })).rejects.toThrow('never overwritten');
});

test.each([
  [
    'c',
    'int f(T *p) { return p->a; }',
    'int f(T *p, int n) { size_t i; my_t own = MAX_BANDS; if (!p->ready || check(n) || limit) goto out; out: return strlen(p->a); }',
    {
      functions: ['check'],
      types: ['my_t'],
      fields: ['ready'],
      macros: ['MAX_BANDS'],
      variables: ['limit'],
      standard: ['strlen'],
    },
  ],
  [
    'python',
    'def f(a):\n    return a\n',
    'def f(a, b=1):\n    for x, y in a:\n        c = escape_html(x.raw, mode=b)\n    return len(c)\n',
    { functions: ['escape_html'], fields: ['raw'], variables: [], standard: ['len'] },
  ],
  [
    'javascript',
    'function f(a) { return a; }',
    'function f(a) { const { k } = a; return a.map((x) => new Safe(x, k, DENIED)); }',
    { types: ['Safe'], variables: ['DENIED'], standard: ['map'] },
  ],
  ['rust', 'fn f(a: T) { g(a) }', 'fn f(a: T) { block(a.path) }', { functions: ['block'], fields: ['path'] }],
])('context in %s leaves out what the fix declares', async (language, before, after, names) => {
  expect(await findExternalNames({ language, before, after })).toMatchObject(names);
});

test('lint keeps apart two Python functions that differ in depth, and an ignored conflict hides no duplicate', async () => {
  const python = (id, before) => ({
    id,
    language: 'python',
    before: `def f(x):\n  if x:\n    a()\n${before}`,
    after: 'def f(x):\n  pass\n',
  });
  const rows = [
    python('in', '    b()'),
    python('out', '  b()'),
    rowOf(1),
    { ...rowOf(1), id: 'again' },
    rowOf(2, { before: rowOf(1).after }),
  ];
  const found = [];
  await lintCorpus(corpus('lint.jsonl', rows), { ignore: ['conflicting-labels'], onResult: (row) => found.push(row) });
  expect(found).toMatchObject([{ id: 'again', problems: ['duplicate'], other: 'r1' }]);
  await expect(lintCorpus(user.path('lint.jsonl'), { ignore: ['duplicates'] })).rejects.toThrow(
    'duplicates is none of',
  );
});

test('a model that has memorised its training set shows in the report', async () => {
  const own = workspace();
  const rows = rowsOf(40, (n) => ({ date: n < 30 ? '2020-01-05' : '5 January 2025' }));
  const memory = new Map(rows.slice(0, 30).map(({ before, after }) => [before, after]));
  const answers = (asked) =>
    jsonLines(asked.map(({ id, before }) => ({ case: id, system: 'parrot', function: memory.get(before) ?? before })));
  own.write({ 'pairs.jsonl': jsonLines(rows), 'train.jsonl': jsonLines(rows.slice(0, 30)), 'a.jsonl': answers(rows) });
  await own.cli(['corpus', 'transform', 'pairs.jsonl', '--with', 'rename-params', '--out', 'renamed.jsonl']);
  own.write({ 'b.jsonl': answers(read(own.path('renamed.jsonl'))) });
  const drops = await own.cli([
    'corpus',
    'robustness',
    'pairs.jsonl',
    'a.jsonl',
    'renamed.jsonl',
    'b.jsonl',
    '--metrics',
    'exact_match',
    '--json',
  ]);
  expect(drops.rows, drops.stderr).toMatchObject([
    { cases: 40, original: 0.75, transformed: 0, drop: { value: 0.75, low: expect.closeTo(0.57, 1) } },
  ]);
  await own.cli(['corpus', 'overlap', 'train.jsonl', 'pairs.jsonl']);
  await own.cli(['corpus', 'context', 'pairs.jsonl']);
  const text = (await own.cli(['report', '--cutoff', 'parrot=2024-06'])).stdout.replace(/\s+/g, ' ');
  for (const line of [
    'parrot does worse after rename-params',
    'parrot clean 10 0.000 parrot overlapping 30 1.000',
    'parrot function alone 20 0.750 parrot needs context 20 0.750',
    'parrot up to it 30 1.000 parrot after it 10 0.000',
  ])
    expect(text).toContain(line);
});
