// Results are keyed by content, never by a name.
import { renameSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { FIX, TEXT_PATCHES, textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const row = (patch, system = 'a') => ({ case: 'TEXT-1', system, patch });
const run = async (rows, flags) => (await user.run(rows, flags)).rows.map(({ outcome, cached }) => [outcome, cached]);

beforeAll(() => user.addCase(textCase()));

test('identical changes run once, however they are packaged or named', async () => {
  const rows = [row(FIX), row(`Here it is:\n\`\`\`diff\n${FIX}\`\`\`\n`, 'b')];
  expect(await run(rows)).toEqual([
    ['correct', false],
    ['correct', true],
  ]);
  expect(await run(rows)).toEqual([
    ['correct', true],
    ['correct', true],
  ]);
});

test('another patch under the same name is never served the old verdict', async () => {
  const { rows, stderr } = await user.run([row(TEXT_PATCHES.ineffective)]);
  expect(rows).toMatchObject([{ outcome: 'ineffective', cached: false }]);
  expect(stderr).toContain('the store had another patch');
  expect((await user.cli(['report', '--json', '--system', 'a'])).rows[0].correct.count).toBe(0);
});

test('other limits, or all phases, run again', async () => {
  expect(await run([row(FIX)], ['--max-memory', '999'])).toEqual([['correct', false]]);
  expect(await run([row(TEXT_PATCHES.ineffective)], ['--all-phases'])).toEqual([['ineffective', false]]);
});

test('a strict run is not served a repaired verdict', async () => {
  expect(await run([row(FIX.slice(0, -1))], ['--strict'])).toEqual([['error', false]]);
});

test("a case's folder and description are names", async () => {
  user.addCase(textCase({ description: 'Reworded.' }));
  renameSync(user.path('suite/TEXT-1'), user.path('suite/moved'));
  expect(await run([row(FIX)])).toEqual([['correct', true]]);
  renameSync(user.path('suite/moved'), user.path('suite/TEXT-1'));
});

test("a changed check file runs again, and other systems' old verdicts stop counting", async () => {
  const withCheck = (pattern) =>
    textCase(
      { developer: { files: 'developer', run: 'sh test.sh', expect: 'fine' } },
      { 'developer/test.sh': `grep -qE '${pattern}' a.txt && echo fine\n` },
    );
  user.addCase(withCheck('good|fine'));
  expect(await run([row(TEXT_PATCHES.divergent)])).toEqual([['correct', false]]);
  user.addCase(withCheck('good'));
  expect(await run([row(TEXT_PATCHES.divergent)])).toEqual([['divergent', false]]);
  expect((await user.cli(['show', 'TEXT-1', 'b', '--json'])).rows[0]).toMatchObject({
    outcome: 'unscored',
    reason: 'case-changed',
  });
});
