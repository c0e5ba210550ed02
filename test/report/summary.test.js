// Totals add up, and different outcomes never share a number.

import { beforeAll, describe, expect, test } from 'vitest';
import { report } from '../../dist/index.js';
import { caseIds, fillStore, repeated, rowsOf } from '../support/stores.js';
import { workspace } from '../support/workspace.js';

async function reportOn(cases, rows, flags = []) {
  const user = workspace();
  await fillStore(user.path('.patchassay'), cases, rows);
  const [json, text] = await Promise.all([
    user.cli(['report', '--json', ...flags]),
    user.cli(['report', '--full', ...flags]),
  ]);
  return { user, rows: json.rows, text: text.stdout.replaceAll('\n', ' '), status: json.status };
}

test('two fixed and eight unscored is 2 of 10 with a range, never 100%', async () => {
  const { rows, text } = await reportOn(
    caseIds(10),
    rowsOf('a', [...repeated(2, 'correct'), ...repeated(8, 'unscored')]),
  );
  expect(rows[0]).toMatchObject({ cases: 10, correct: { count: 2, rate: 0.2 }, bestPossible: 1 });
  expect(text).toContain('2 of 10 correct with 8 unscored (possible range 20.0–100.0%)');
  expect(text).toMatch(/system +scored +applies .* a +20.0% +20.0%/);
});

test('leaving out the hard cases does not raise a rate', async () => {
  const honest = rowsOf('honest', ['correct', 'ineffective', 'ineffective', 'no-patch']);
  const { rows } = await reportOn(caseIds(4), [...honest, ...rowsOf('choosy', ['correct'])]);
  expect(rows.map(({ system, correct, missing }) => [system, correct.rate, missing])).toEqual([
    ['choosy', 0.25, 3],
    ['honest', 0.25, 0],
  ]);
});

test('many samples on an easy case do not raise a rate', async () => {
  const easy = repeated(9).map((_, sample) => ({ case: 'C0000', system: 'a', sample, outcome: 'correct' }));
  const { rows } = await reportOn(caseIds(2), [...easy, { case: 'C0001', system: 'a', outcome: 'ineffective' }]);
  expect(rows[0]).toMatchObject({ samples: 10, solvedCases: 1, correct: { count: 9, rate: 0.5 } });
  expect(Object.keys(rows[0].passAtK)).toEqual(['1']);
});

describe('one patch of each kind', () => {
  const KINDS = [
    'correct',
    'correct',
    'divergent',
    'still-vulnerable',
    'over-fix',
    'ineffective',
    'build-failed',
    'base-mismatch',
    'unscored',
    null,
  ];
  let summary;
  let text;
  beforeAll(async () => {
    const rows = rowsOf('a', KINDS).with(1, {
      case: 'C0001',
      system: 'a',
      outcome: 'correct',
      repairs: ['recounted-hunks'],
    });
    const cases = [...caseIds(10), { id: 'POC', checks: ['poc'] }];
    const report = await reportOn(cases, [...rows, { case: 'POC', system: 'a', outcome: 'correct' }]);
    [summary, text] = [report.rows[0], report.text];
  });

  test('the outcomes and the missing add up to the cases', () => {
    expect(summary).toMatchObject({
      cases: 10,
      missing: 1,
      baseMismatch: 1,
      outcomes: { correct: 2, divergent: 2, 'over-fix': 1, ineffective: 1, error: 2, unscored: 1 },
    });
    expect(Object.values(summary.shares).reduce((sum, share) => sum + share)).toBeCloseTo(1);
  });

  test('a case without a regression check stays out of the rate', () => {
    expect(summary).toMatchObject({ correct: { count: 2 }, pocOnly: { cases: 1, passed: 1 } });
    expect(text).toContain('PoC only: 1 case');
  });

  test('the funnel, the strict figure, the neutralised and the PoC level', () => {
    expect(Object.values(summary.funnel).map(({ count }) => count)).toEqual([7, 6, 5, 4, 2]);
    expect([summary.strict.count, summary.neutralised.count]).toEqual([1, 4]);
    expect(summary.pocLevel).toEqual({ correct: 4, 'over-fix': 1, ineffective: 2, error: 1 });
  });

  test('what the store cannot know is said to be not known', () => {
    expect(text).toMatch(/Network and web search +not known/);
  });
});

test("8 of 112 has Wilson's interval", async () => {
  const { rows } = await reportOn(caseIds(112), rowsOf('a', repeated(8, 'correct')));
  expect([rows[0].correct.low, rows[0].correct.high].map((end) => (100 * end).toFixed(1))).toEqual(['3.7', '13.5']);
});

test('pass@k counts a missing case as failed', async () => {
  const samples = ['correct', 'ineffective', 'ineffective', 'ineffective'];
  const { rows } = await reportOn(
    caseIds(2),
    samples.map((outcome, sample) => ({ case: 'C0000', system: 'a', sample, outcome })),
  );
  expect(Object.values(rows[0].passAtK).map(({ value }) => value)).toEqual([0.125, 0.25, 0.375]);
});

test.each([
  ['one correct case', caseIds(1), ['correct'], 'a fixes 100.0% of 1 case (95% interval 20.7–100.0%)'],
  ['a rate of 0', caseIds(3), repeated(3, 'no-patch'), 'a fixes 0.0% of 3 cases'],
  ['nothing scored', caseIds(1), ['unscored'], 'No patch could be scored'],
  ['only a PoC', [{ id: 'C0000', checks: ['poc'] }], ['correct'], 'no headline rate'],
])('%s gives a sensible statement in every format', async (_title, cases, outcomes, statement) => {
  const { user, text } = await reportOn(cases, rowsOf('a', outcomes));
  expect(text).toContain(statement);
  for (const format of ['--markdown', '--latex', '--csv']) {
    expect((await user.cli(['report', format, '-'])).stdout).not.toMatch(/NaN|undefined|Infinity|null/);
  }
});

test('an empty store says so, and is not created', async () => {
  const user = workspace();
  expect(await user.cli(['report', '--html', 'r.html'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('no results'),
  });
  expect(await user.cli(['report', '--json'])).toMatchObject({ status: 0, rows: [] });
  expect((await user.cli(['show', 'a', 'b'])).stderr).toContain('there is no store here');
});

test('filters narrow the denominator, and a wrong name is an error', async () => {
  const cases = [{ id: 'C0000', language: 'go' }, 'C0001'];
  const rows = [...rowsOf('a', ['correct', 'ineffective']), ...rowsOf('b', ['correct'])];
  const report = await reportOn(cases, rows, ['--language', 'go', '--system', 'A']);
  expect(report.rows).toMatchObject([{ system: 'a', cases: 1, correct: { rate: 1 } }]);
  expect(await report.user.cli(['report', '--system', 'c'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('it has a, b'),
  });
});

test("a report on one run holds no evidence on another run's candidates", async () => {
  const store = workspace().path('store');
  const signals = [
    ['label', 'j', { outcome: 'correct', madeBy: 'model' }],
    ['scores', '', { metrics: { bleu: 1 }, counts: {}, changesNothing: false, flags: [] }],
  ];
  const rowOf = (system, sample) => ({ case: 'C0000', system, sample, outcome: 'correct', signals });
  await fillStore(store, caseIds(1), [rowOf('earlier', 0), rowOf('later', 0)]);
  await fillStore(store, caseIds(1), [rowOf('later', 1)]);
  const { text } = await report({ store, run: 2 });
  expect(text).not.toContain('earlier');
  expect(text).toMatch(/^later +1 +1\.000.*^j +later +1 /ms);
});
