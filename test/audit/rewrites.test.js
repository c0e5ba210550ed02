import { expect, test } from 'vitest';
import { rejectedRewrites } from '../../src/audit/findings/rewrite.js';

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
