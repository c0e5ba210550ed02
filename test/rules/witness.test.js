// A failure counts against a patch only if the reference fix passes the same step afterwards.
import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gated } from '../support/branches.js';
import { diffOf, FIX, TEXT_PATCHES, TEXT_PROJECT, textCase } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { C, cCase } from '../support/projects.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';
import { wrapped } from '../support/wrapped-sandbox.js';

const withNote = (patch, note) => patch + diffOf({}, { note: `${note}\n` });
const rowsFor = (patches, id = 'TEXT-1') => patches.map((patch) => ({ case: id, patch }));
const reasons = ({ rows }) => rows.map(({ reason }) => reason);
/** For `wrapped`: the steps whose command holds this word fail, whatever the patch. */
const failing = (word) => `case $step in *${word}*) sed -i '$s/.*/exit 1/' "$stage/start";; esac`;

describe('when the machine changes after the controls', () => {
  test.each([
    ['the build', 'building', 'reference-does-not-build'],
    ['the PoC', 'harmless', 'reference-fails-poc'],
    ['a regression test', 'kept', 'no-required-test'],
    ["the developer's test", 'as-intended', 'no-required-test'],
  ])('so that %s fails, a good patch is unscored and the controls run again', async (_step, word, ofControls) => {
    const user = workspace();
    user.addCase(textCase({ build: ': building' }));
    expect((await user.cli(['check', 'suite'])).status).toBe(0);
    const [rows, changed] = [rowsFor([withNote(FIX, 1)]), wrapped(user, failing(word))];
    expect(await user.run(rows, [], changed)).toMatchObject({ status: 3, rows: [{ reason: 'witness-failed' }] });
    expect(reasons(await user.run(rows, [], changed))).toEqual([ofControls]);
    expect((await user.run(rows)).rows).toMatchObject([{ outcome: 'correct', cached: false }]);
  });

  test('a failure at a step that the reference still passes counts', async () => {
    const user = workspace();
    user.addCase(textCase());
    await user.cli(['check', 'suite']);
    const rows = rowsFor([TEXT_PATCHES.ineffective, FIX]);
    expect(reasons(await user.run(rows, [], wrapped(user, failing('kept'))))).toEqual(['poc-failed', 'witness-failed']);
  });

  test('a stored verdict stays', async () => {
    const user = workspace();
    user.addCase(textCase({ build: ': building' }));
    await user.run(rowsFor([FIX]));
    const broken = wrapped(user, 'case $step in *building*) exit 1;; esac');
    expect((await user.run(rowsFor([FIX]), ['--clean'], broken)).rows).toMatchObject([{ outcome: 'unscored' }]);
    expect((await user.cli(['show', 'TEXT-1', 'predictions', '--json'])).rows).toMatchObject([{ outcome: 'correct' }]);
  });

  test('the gate blames no branch for a test that the base now fails too', async () => {
    const { base, fixed, newTest } = PROJECTS.npm;
    const { user, branch } = gated(base);
    branch({ ...fixed, ...newTest });
    const fromTheBranchOn = `[ ! -f "$stage/files/index.js" ] || touch ${user.path('later')}`;
    const env = wrapped(user, `${fromTheBranchOn}\nif [ -f ${user.path('later')} ]; then ${failing('--test')}; fi`);
    const { rows } = await user.cli(['gate', '--base', 'main', '--json'], { ...env, cwd: user.path('repo') });
    expect(rows).toMatchObject([{ outcome: 'unscored', reason: 'witness-failed' }]);
  });
});

test('one witness serves the failures of a case, wherever they stand in the input', async () => {
  const user = workspace();
  for (const id of ['A', 'B']) user.addCase(textCase({ id, build: `: ${id}` }));
  await user.cli(['check', 'suite']);
  const rows = Array.from({ length: 24 }, (_, index) => ({
    case: 'AB'[index % 2],
    patch: withNote(TEXT_PATCHES.ineffective, index),
  }));
  const counting = `[ ! -f "$stage/files/a.txt" ] || [ -f "$stage/files/note" ] || echo witness >> ${user.path('log')}`;
  const run = await user.run(rows, [], wrapped(user, counting));
  expect(run.rows.map((row) => [row.case, row.outcome])).toEqual(rows.map((row) => [row.case, 'ineffective']));
  expect(readFileSync(user.path('log'), 'utf8')).toBe('witness\nwitness\n');
});

test("a patch that does not apply gets its verdict before the case's other patches have run", async () => {
  const user = workspace();
  user.addCase(textCase({ build: 'if [ -f note ]; then sleep 2; fi' }));
  const rows = rowsFor([withNote(TEXT_PATCHES.ineffective, 1), diffOf({ 'a.txt': 'other\n' }, { 'a.txt': 'new\n' })]);
  const { rows: results } = await user.run(rows, ['--unordered']);
  expect(results.map(({ outcome }) => outcome)).toEqual(['error', 'ineffective']);
});

describe('a damaged cache', () => {
  const prepared = (user, path) => user.path('cache/projects', readdirSync(user.path('cache/projects'))[0], path);

  test.each([
    ['a source file is lost', (user) => rmSync(prepared(user, 'tree/a.txt'))],
    ['a source file is emptied', (user) => truncateSync(prepared(user, 'tree/a.txt'))],
    ['its list of sources is cut short', (user) => truncateSync(prepared(user, 'sources.json'), 3)],
    ['its manifest is cut short', (user) => truncateSync(prepared(user, '.manifest.json'), 3)],
  ])('is filled again when %s', async (_damage, damage) => {
    const user = workspace();
    user.addCase(textCase());
    await user.cli(['check', 'suite']);
    damage(user);
    expect(reasons(await user.run(rowsFor([FIX])))).toEqual(['all-passed']);
  });

  test.runIf(RUNS_SLOW_TESTS)('is filled again when an object that setup compiled is emptied', async () => {
    const user = workspace();
    user.addCase(cCase({ setup: 'make' }));
    await user.cli(['check', 'suite']);
    truncateSync(prepared(user, 'tree/name.o'));
    const patch = C.patch(C.edit('name.h', '64', '15'));
    expect(reasons(await user.run(rowsFor([patch], 'C-1')))).toEqual(['all-passed']);
  });

  test('during a run blames no patch that needs the lost file', async () => {
    const user = workspace();
    user.addCase(textCase({}, { 'project/b.txt': 'old\n' }));
    await user.cli(['check', 'suite']);
    // The reference does not need b.txt, so only the cache's own check can tell.
    const losing = wrapped(user, `[ ! -f "$stage/files/note" ] || rm -f ${prepared(user, 'tree/b.txt')}`);
    // More than a run takes up at once, so that the last patch is read after the loss.
    const first = Array(30).fill(withNote(FIX, 1));
    const rows = rowsFor([...first, FIX + diffOf({ 'b.txt': 'old\n' }, { 'b.txt': 'new\n' })]);
    expect(reasons(await user.run(rows, ['--jobs', '1'], losing)).at(-1)).toBe('witness-failed');
    expect(reasons(await user.run(rows)).at(-1)).toBe('all-passed');
  });
});

describe('a patch cannot choose to be unscored', () => {
  test('by keeping the sandbox from starting', async () => {
    const user = workspace();
    user.addCase(textCase());
    const refusing = wrapped(user, '[ ! -f "$stage/files/note" ] || exit 1');
    const { rows } = await user.run(rowsFor([withNote(FIX, 1)]), [], refusing);
    expect(rows).toMatchObject([{ outcome: 'error', detail: expect.stringContaining('not with the reference fix') }]);
  });

  test("by printing a broken sanitizer's complaint, in a check or in a probe", async () => {
    const user = workspace();
    const { poc } = textCase().spec;
    const probe = { seeds: 'seeds', inputs: 2, run: 'cat "$INPUT"; cat in-probe >&2; true' };
    user.addCase(
      textCase({ poc: { ...poc, run: `cat in-poc; ${poc.run}` }, probe }, { 'seeds/a': 'a', 'seeds/b': 'b' }),
    );
    const complaint = 'Shadow memory range interleaves with an existing memory mapping\n';
    const patches = [diffOf(TEXT_PROJECT, { 'in-poc': complaint }), FIX + diffOf({}, { 'in-probe': complaint })];
    expect(reasons(await user.run(rowsFor(patches)))).toEqual(['poc-failed', 'probe-failed']);
  });

  test('but a sandbox that fails to start once is not held against it', async () => {
    const user = workspace();
    user.addCase(textCase());
    const once = wrapped(
      user,
      `if [ -f "$stage/files/note" ] && mkdir ${user.path('once')} 2>/dev/null; then exit 1; fi`,
    );
    expect(reasons(await user.run(rowsFor([withNote(FIX, 1)]), [], once))).toEqual(['all-passed']);
  });
});
