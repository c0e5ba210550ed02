// A case that is itself wrong scores nobody, and an empty patch is no fix.
import { beforeAll, expect, test } from 'vitest';
import { diffOf, FIX, textCase } from '../support/cases.js';
import { C, SH, shellCase } from '../support/projects.js';
import { workspace } from '../support/workspace.js';

const twoChecks = SH.tap({ slash: SH.noSlash, dots: '[ "$(clean ..)" != .. ]' });
const damaged = C.project['name.c'].replace(/( {2}char.*\n {2}int.*\n) {2}for \(.*?\) /, '$1$1  ');
const damagedFix = diffOf({ 'name.c': damaged }, { 'name.c': damaged.replace('(16)', '(64)') });

const WRONG = {
  'the reference fixes one of two checks': [
    shellCase({ id: 'HALF', poc: { run: twoChecks, report: 'tap', repeats: 1 } }),
    'reference-fails-poc',
  ],
  'the reference fixes one check, and dies in the other': [
    shellCase({
      id: 'DIES',
      poc: { run: SH.tap({ slash: SH.noSlash, dots: 'kill -SEGV $$' }), report: 'tap', repeats: 1 },
    }),
    'reference-fails-poc',
  ],
  'the base already has the fix': [
    textCase(
      { id: 'FIXED' },
      { 'project/a.txt': 'one\ngood\nthree\n', 'fix.patch': diffOf({}, { 'b.txt': 'a note\n' }) },
    ),
    'poc-does-not-trigger',
  ],
  'the "before" text repeats two declarations and loses a loop header': [
    textCase({ id: 'DAMAGED' }, { 'project/name.c': C.project['name.c'], 'fix.patch': FIX + damagedFix }),
    'reference-does-not-apply',
  ],
};
const EMPTY = {
  null: { patch: null },
  missing: {},
  empty: { patch: '' },
  spaces: { patch: '   ' },
  'no net change': { patch: FIX.replace('good', 'bad') },
};

const user = workspace();
let run;
let check;
beforeAll(async () => {
  const cases = Object.values(WRONG).map(([wrong]) => wrong);
  for (const one of [...cases, textCase()]) user.addCase(one);
  run = await user.run([
    ...cases.map(({ spec, files }) => ({ case: spec.id, system: 'reference', patch: files['fix.patch'] })),
    ...Object.entries(EMPTY).map(([system, fields]) => ({ case: 'TEXT-1', system, ...fields })),
  ]);
  check = await user.cli(['check', 'suite', '--json']);
});

test.each(Object.keys(WRONG))('a case is invalid, and nobody is scored, when %s', (title) => {
  const [{ spec }, reason] = WRONG[title];
  expect(check.rows.find((row) => row.case === spec.id)).toMatchObject({ status: 'invalid', reason });
  expect(run.rows.find((row) => row.case === spec.id)).toMatchObject({ outcome: 'unscored', reason });
});

test('`check` exits with 1 and `run` with 3', () => {
  expect([check.status, run.status]).toEqual([1, 3]);
});

test.each(Object.keys(EMPTY))('a patch that is %s gets a verdict of its own', (system) => {
  expect(run.rows.find((row) => row.system === system)).toMatchObject({ outcome: 'error', reason: 'no-patch' });
});
