import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { summariseCases } from '../../dist/features/report/analysis/cases.js';
import { withStudy } from '../../dist/features/report/analysis/study.js';
import { splitDiff } from '../../dist/features/report/page/packs/diff-files.js';
import { packEvidence } from '../../dist/features/report/page/packs/index.js';
import { markLog } from '../../dist/features/report/page/packs/marked-log.js';
import { caseIds, fillStore } from '../support/stores.js';
import { workspace } from '../support/workspace.js';

function labelledLines(log, failed, excused = []) {
  const { lines, marks } = markLog('poc', log.join('\n'), { failed, excused: new Map(excused) });
  return marks.map(({ line, label }) => [lines[line], label]);
}

test('a failure is marked where it is reported, and a group of tests is not a further one', () => {
  const log = ['# Subtest: reads', 'ok 1 - reads all', '  not ok 2 - reads', 'not ok 1 - parser'];
  expect(labelledLines(log, ['parser > reads'])).toEqual([
    ['  not ok 2 - reads', 'Failure 1 of 1'],
    ['not ok 1 - parser', expect.stringContaining('a group')],
  ]);
});

test('a test that does not count is marked only if it failed', () => {
  const log = ['--- FAIL: TestA (0.00s)', '--- PASS: TestB', '--- FAIL: TestAB (0.00s)'];
  const excused = [
    ['TestA', 'it is unstable'],
    ['TestB', 'it is unstable'],
  ];
  expect(labelledLines(log, ['pkg > TestAB'], excused)).toEqual([
    ['--- FAIL: TestA (0.00s)', 'Does not count: it is unstable'],
    ['--- FAIL: TestAB (0.00s)', 'Failure 1 of 1'],
  ]);
});

test("pytest's failure is shown at its traceback, down to the error", () => {
  const log = [
    '____ test_a ____',
    ...Array(20).fill('    step()'),
    'E   assert 1 == 2',
    ...Array(50).fill(''),
    'FAILED t.py::test_a',
  ];
  const { marks } = markLog('poc', log.join('\n'), { failed: ['pytest > t > test_a'], excused: new Map() });
  expect(marks).toMatchObject([{ line: 0, lastLine: 27 }]);
});

test('a name is found with its escapes, and as often as it is used', () => {
  const log = ['not ok 1 - a \\#hash', 'not ok 2 - a \\#hash'];
  expect(labelledLines(log, ['a #hash', 'a #hash #2']).map(([line]) => line)).toEqual(log);
});

test.each([
  [
    ['cc -c a.c', 'a.c:3: error: expected ;', 'make: stopped'],
    ['a.c:3: error: expected ;', 'The first error'],
  ],
  [
    ['starting', 'still waiting'],
    ['still waiting', 'The log ends here'],
  ],
])('a log with no named test has one mark: %j', (log, mark) => {
  expect(labelledLines(log, [])).toEqual([mark]);
});

test('a huge stray file does not crowd out the real change', () => {
  const file = (path, lines) =>
    `diff --git a/${path} b/${path}\nnew file mode 100644\n@@ -0,0 +1 @@\n${'+line\n'.repeat(lines)}`;
  const files = splitDiff(file('debug.log', 100_000) + file('src/a b.c', 2));
  expect(files).toMatchObject([
    { path: 'src/a b.c', isIncidental: false, text: '@@ -0,0 +1 @@\n+line\n+line\n' },
    { path: 'debug.log', isIncidental: true, text: expect.stringContaining('characters left out') },
  ]);
});

test('a full page drops later samples first, and keeps every verdict and the patches worth reading', async () => {
  const store = workspace().path('store');
  const rows = caseIds(3).flatMap((id) =>
    [0, 1, 2].map((sample) => ({ case: id, system: 'a', sample, outcome: 'correct' })),
  );
  rows.at(-1).flags = ['swallows-errors'];
  await fillStore(store, caseIds(3), rows);
  const packWithin = (bytes) =>
    withStudy({ store }, (study) => packEvidence(study, ['a'], summariseCases(study), bytes));
  const whole = [...(await packWithin(1e6)).byId];
  const withoutLaterSamples = whole.filter(([id]) => !/^pack-texts-\d+-2$/.test(id));

  const { byId, withTexts } = await packWithin(withoutLaterSamples.reduce((sum, [, pack]) => sum + pack.length, 0));

  const unpacked = [...byId.values()].map((pack) => gunzipSync(Buffer.from(pack, 'base64'))).join();
  expect(unpacked.match(/C\d+ by a \d/g)).toEqual(['C0002 by a 2', 'C0000 by a 0', 'C0001 by a 0', 'C0002 by a 0']);
  expect(unpacked.match(/"detail"/g)).toHaveLength(9);
  expect(withTexts).toBe(4);
});

test('--evidence-size sets the room for diffs, and the page says how many it holds', async () => {
  const user = workspace();
  const rows = caseIds(80).map((id) => ({
    case: id,
    system: 'a',
    outcome: 'correct',
    text: randomBytes(12_000).toString('hex'),
  }));
  await fillStore(user.path('.patchassay'), caseIds(80), rows);
  const { stdout } = await user.cli(['report', '--html', '-', '--evidence-size', '1']);
  expect(Number(/holds the diffs and logs of (\d+) of/.exec(stdout)[1])).toBeLessThan(80);
  expect(stdout.length).toBeLessThan(1_300_000);
});
