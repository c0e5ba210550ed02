import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as library from '../../dist/index.js';
import { caseIds, fillStore, repeated, rowsOf } from '../support/stores.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const CLASSES = ['CORRECT', 'OVER-FIX', 'INEFFECTIVE'];

function calibrate(lines, flags = ['--json'], someone = user) {
  someone.write({ 'labels.csv': `${lines.join('\n')}\n` });
  return someone.cli(['calibrate', 'labels.csv', ...flags]);
}

/** 144 patches, dealt over 18 cases. */
const tableOf = (counts) => [
  'case,execution,judge',
  ...counts
    .flatMap((row, truth) => row.flatMap((count, label) => repeated(count, `${CLASSES[truth]},${CLASSES[label]}`)))
    .map((cells, index) => `V${index % 18},${cells}`),
];

test.each([
  [
    [
      [57, 16, 31],
      [0, 1, 7],
      [0, 3, 29],
    ],
    ['0.40', '0.41'],
    { correct: 16, ineffective: 3 },
  ],
  [
    [
      [51, 24, 29],
      [0, 3, 5],
      [0, 3, 29],
    ],
    ['0.35', '0.45'],
    { correct: 24, ineffective: 3 },
  ],
])('Table 3 of "Fixing, Breaking, or Faking It?" gives its kappas (%#)', async (counts, kappas, falseOverFixes) => {
  const { rows } = await calibrate(tableOf(counts));
  expect(rows).toMatchObject([{ labels: 144, cases: 18, confusion: { counts }, falseOverFixes }]);
  const [{ correct, neutralised, over_fix, functional, overFixes }] = rows;
  expect([correct.kappa.value.toFixed(2), neutralised.kappa.value.toFixed(2)]).toEqual(kappas);
  expect([correct.precision.value, over_fix.recall.value, functional]).toEqual([1, counts[1][1] / 8, undefined]);
  expect(correct.kappa.low < correct.kappa.value && correct.kappa.value < correct.kappa.high).toBe(true);
  expect(overFixes).toMatchObject({ overFixes: 8, neutralised: 112 });
});

test('a table with every column gives the functional axis, the ranking, the groups and the other rater', async () => {
  const row = (system, group, index, execution, judge, rater) =>
    [
      `V${index}`,
      system,
      group,
      ['CWE-352', 'CWE-79', 'cwe-079'][index],
      execution,
      judge,
      execution !== 'over-fix',
      'yes',
      rater,
    ].join();
  const outcomes = {
    a: ['correct', 'correct', 'correct'],
    b: ['over-fix', 'correct', 'correct'],
    c: ['over-fix', 'ineffective', 'correct'],
    d: ['over-fix', 'ineffective', 'error'],
  };
  const lines = ['one', 'two'].flatMap((rater) =>
    Object.entries(outcomes).flatMap(([system, found]) =>
      found.map((outcome, index) => row(system, system < 'c' ? 'closed' : 'open', index, outcome, outcome, rater)),
    ),
  );
  const head = 'case,system,group,cwe,execution,judge,execution_functional,judge_functional,rater';
  const { rows } = await calibrate([head, ...lines]);
  expect(rows).toHaveLength(2);
  expect(rows[0]).toMatchObject({
    functional: { count: 12, precision: { value: 0.75 }, kappa: { value: 0 } },
    ranking: { rho: expect.closeTo(1) },
    groups: { execution: [{ a: { group: 'closed' }, mannWhitney: { u: 4, pairs: 4 } }] },
    otherRaters: [{ rater: 'two', correct: { value: 1 } }],
    overFixes: {
      overFixes: 3,
      neutralised: 9,
      withoutCwe: [
        { cwe: 'CWE-352', value: 0 },
        { cwe: 'CWE-79', value: 0.75 },
      ],
    },
  });
  expect((await calibrate([head, ...lines], [])).stdout).toMatch(/without\sCWE-352\sit\sis\s0.0%/);
});

test('labels that never vary give null, not NaN, and blank ones are counted apart', async () => {
  const lines = ['case;Execution;JUDGE', 'a;correct;Correct', 'b;correct;correct ', 'c;correct;'];
  expect((await calibrate(lines)).rows[0]).toMatchObject({
    labels: 2,
    unscored: 1,
    over_fix: { precision: { value: null } },
  });
  expect((await calibrate(lines, [])).stdout).not.toMatch(/NaN|null|undefined/);
});

test.each([
  [['case,execution,judge', 'a,correct,correct', 'b,correct,maybe'], 'labels.csv:3: "judge" must be'],
  [['case,execution,verdict', 'a,correct,correct'], 'no column "judge"'],
  [['case,execution,judge', ',correct,correct'], 'labels.csv:2: this row has no "case"'],
  [['case,judge', 'a,correct'], 'labels.csv:2: the store has no verdict for a'],
  [['case,sample,execution,judge', ...repeated(2, 'a,0,correct,correct')], 'labels.csv:3: judge has labelled this'],
  [['case,execution,judge'], 'holds no labels'],
])('bad labels are named by their place (%#)', async (lines, message) => {
  expect(await calibrate(lines)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

describe('against the store', () => {
  const executed = ['correct', 'still-vulnerable', 'over-fix', 'build-failed', 'unscored'];

  test('a table without executions is joined to it, at either level', async () => {
    const someone = workspace();
    await fillStore(someone.path('.patchassay'), caseIds(5), rowsOf('a', executed));
    const lines = ['case,judge', ...caseIds(5).map((id) => `${id.toLowerCase()},correct`)];
    const precisions = async (...flags) => {
      const [{ correct, neutralised, unscored }] = (await calibrate(lines, ['--json', ...flags], someone)).rows;
      return [correct.precision.value, neutralised.precision.value, unscored];
    };
    expect(await precisions()).toEqual([0.25, 0.5, 1]);
    expect(await precisions('--poc-level')).toEqual([0.5, 0.75, 1]);
    expect((await someone.cli(['calibrate'])).stderr).toContain('the store has no labels');
  });

  test('stored labels are calibrated, reported, and dropped with their patch', async () => {
    const someone = workspace();
    const signals = [['label', 'judge-1', { outcome: 'correct', functional: true, madeBy: 'model' }]];
    await fillStore(
      someone.path('.patchassay'),
      caseIds(5),
      rowsOf('a', executed).map((row) => ({ ...row, signals })),
    );
    expect((await someone.cli(['calibrate', '--json'])).rows).toMatchObject([
      { rater: 'judge-1', functional: { precision: { value: 0.5 } } },
    ]);
    expect((await someone.cli(['report'])).stdout).toContain('judge-1 against execution: 4 labels');
    await fillStore(someone.path('.patchassay'), caseIds(5), [
      { case: 'C0000', system: 'a', outcome: 'correct', text: '+another' },
    ]);
    expect((await someone.cli(['calibrate', '--json'])).rows[0].labels).toBe(3);
  });
});

test('a pass on a PoC-only case is no ground truth', async () => {
  const someone = workspace();
  const spent = { model: 'm', seconds: 1, inputTokens: 1, outputTokens: 1, billed: 1 };
  const rowOf = (id, outcome, label, billed) => ({
    ...{ case: id, system: 'a', outcome },
    signals: [
      ['label', 'j', { outcome: label, madeBy: 'model' }],
      ['origin', '', { disclosures: {}, spent: { ...spent, billed } }],
    ],
  });
  await fillStore(
    someone.path('.patchassay'),
    ['A', 'B', { id: 'P', checks: ['poc'] }],
    [rowOf('A', 'correct', 'correct', 1), rowOf('B', 'over-fix', 'over-fix', 3), rowOf('P', 'correct', 'over-fix', 2)],
  );
  const store = someone.path('.patchassay');
  someone.write({ 'labels.csv': 'case,judge\nA,correct\nB,over-fix\nP,over-fix\n' });
  for (const labels of [undefined, someone.path('labels.csv')])
    expect(await library.calibrate({ store, labels })).toMatchObject([
      { labels: 2, unscored: 1, pocOnly: 1, over_fix: { precision: { value: 1 } } },
    ]);
  const { text } = await library.report({ store, resultsCsv: someone.path('r.csv') });
  expect(text).toMatch(/\) on 2\n.*\$2\.00 +\$4\.00.*1 attempt as PoC only/s);
  expect(
    readFileSync(someone.path('r.csv'), 'utf8')
      .match(/\w+(?=\r)/g)
      .join(),
  ).toBe('poc_only,false,false,true');
});

test('filters choose among the rows of a table, with its own executions or joined to the store', async () => {
  const someone = workspace();
  const rows = [...rowsOf('a', repeated(3, 'correct')), ...rowsOf('b', repeated(2, 'correct'))];
  await fillStore(someone.path('store'), [{ id: 'C0000', language: 'go' }, 'C0001', 'C0002'], rows);
  const tableWith = (column) =>
    [
      `case,system,cwe,judge,${column}`,
      ...rows.map((row) => `${row.case},${row.system},${row.case.at(-1)},correct,correct`),
    ].join('\n');
  someone.write({ 'own.csv': tableWith('execution'), 'joined.csv': tableWith('other') });
  const count = async (file, store, filters) =>
    (await library.calibrate({ labels: someone.path(file), store: someone.path(store), ...filters }))[0].labels;
  for (const [file, store] of [
    ['own.csv', 'none'],
    ['own.csv', 'store'],
    ['joined.csv', 'store'],
  ]) {
    expect(await count(file, store, { systems: ['A'] })).toBe(3);
    expect(await count(file, store, { only: { ids: ['c0001'] } })).toBe(2);
    expect(await count(file, store, { only: { cwes: ['2'] } })).toBe(1);
    await expect(count(file, store, { systems: ['c'] })).rejects.toThrow('no system "c"');
  }
  expect(await count('own.csv', 'store', { only: { languages: ['go'] } })).toBe(2);
});

test('groups are compared on the systems that each rater labelled', async () => {
  const lines = ['j,a', 'j,b', 'j,c', 'k,a', 'k,c', 'l,a'].map((names) => `V,${names},correct,correct`);
  const flags = ['--json', '--group', 'x=a,b', '--group', 'y=c'];
  const { rows } = await calibrate(['case,rater,system,execution,judge', ...lines], flags);
  expect(rows.map(({ groups }) => groups.labels.map(({ a }) => a.systems))).toEqual([[2], [1], []]);
});

test('the words of a review say in a table too whether behaviour is kept', async () => {
  const lines = [
    'case,execution,execution_functional,judge',
    'a,ineffective,yes,not secure',
    'b,error,no,Not reasonable',
  ];
  expect((await calibrate(lines)).rows).toMatchObject([{ functional: { count: 2, pabak: { value: 1 } } }]);
});
