import { beforeAll, expect, test } from 'vitest';
import { caseIds, fillStore, repeated, rowsOf } from '../support/stores.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const solving = (count) => [...repeated(count, 'correct'), ...repeated(20 - count, 'ineffective')];
const compare = async (...names) => (await user.cli(['compare', ...names, '--json'])).rows[0];

beforeAll(() =>
  fillStore(user.path('.patchassay'), caseIds(20), [
    ...rowsOf('strong', solving(12)),
    ...rowsOf('weak', solving(6)),
    ...rowsOf('unlucky', [...repeated(6, 'correct'), ...repeated(6, 'unscored')]),
    ...rowsOf('twin', solving(12)),
  ]),
);

test('six wins and no loss are more than noise, until all six pairs are counted', async () => {
  const comparison = await compare('strong', 'weak');
  expect(comparison).toMatchObject({ cases: 20, method: 'exact-mcnemar', significant: true, comparisons: 6 });
  expect([comparison.difference.value, comparison.p, comparison.adjustedP]).toEqual(
    [0.3, 2 / 64, 12 / 64].map((value) => expect.closeTo(value)),
  );
  expect(comparison.disagreements.map((one) => one.case)).toEqual(caseIds(12).slice(6));
  const { stdout } = await user.cli(['compare', 'weak', 'strong']);
  expect(stdout.replaceAll('\n', ' ')).toMatch(
    /weak is 30.0 points behind strong.*That is more than noise.*corrected p, 0.18\d: could be noise/,
  );
});

test('our own failures count against neither side, and a missing prediction against its system', async () => {
  expect(await compare('strong', 'unlucky')).toMatchObject({
    cases: 14,
    unscoredCases: 6,
    difference: { value: 0 },
    p: 1,
  });
});

test('systems that agree everywhere still have an interval', async () => {
  const { difference, significant, disagreements } = await compare('strong', 'twin');
  expect([difference.low < 0, difference.high > 0, significant, disagreements]).toEqual([true, true, false, []]);
});

test.each([
  [['strong', 'STRONG'], 'two different systems'],
  [['strong', 'other'], 'no executed system "other"'],
])('%j is wrong usage', async (names, message) => {
  expect(await user.cli(['compare', ...names])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('groups are compared with the system as the unit', async () => {
  const { stdout } = await user.cli(['report', '--group', 'big=strong,twin', '--group', 'small=weak,unlucky']);
  expect(stdout).toMatch(/big \(2\): 60.0% +small \(2\): 30.0% +\+30.0 .* 4 of 4/);
});
