import { expect, test } from 'vitest';
import { rejectedRewrites } from '../../src/features/audit/findings/rewrite.js';
import { toSubmission } from '../../src/features/audit/submission.js';
import { applyPatch } from '../../src/lib/diff/index.js';
import { treeOf } from '../diff/support.js';

test.each([
  [['unscored', 'unscored'], ['not-tried']],
  [
    ['unscored', 'correct', 'unscored', 'unscored'],
    ['not-tried', 'not-tried'],
  ],
  [['over-fix', 'over-fix'], ['rejects-the-fix']],
  [
    ['divergent', 'correct', 'divergent', 'unscored'],
    ['needs-reference-wording', 'not-tried'],
  ],
])('rewrites that are %j give %j', async (outcomes, kinds) => {
  const left = [...outcomes];
  const findings = await rejectedRewrites({ checks: [] }, { files: [] }, async () => ({ outcome: left.shift() }));
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
});

test('a file that the fix deletes is deleted, and one that it empties stays', () => {
  const base = treeOf({ 'gone.js': 'a\n', 'empty.js': 'b\n', 'index.js': 'c\n' });
  const reference = {
    changes: [
      { path: 'gone.js', after: null },
      { path: 'empty.js', after: {} },
    ],
  };
  const { text } = toSubmission({ 'gone.js': '', 'empty.js': '', 'index.js': 'd\n' }, { base, reference });
  const { changes } = applyPatch(text, base, { strict: true });
  expect(Object.fromEntries(changes.map(({ path, after }) => [path, after && String(after.content)]))).toEqual({
    'gone.js': null,
    'empty.js': '',
    'index.js': 'd\n',
  });
});
