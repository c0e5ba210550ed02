// These fetch releases from their registries, which is why they are not among the README's tests.
import { expect, test } from 'vitest';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

// examples.test.js has JavaScript.
const ONE_OF_EACH = {
  c: 'CVE-2022-37434',
  python: 'CVE-2025-43859',
  rust: 'CVE-2021-25900',
  ...(RUNS_SLOW_TESTS && { go: 'CVE-2020-29529', java: 'CVE-2021-29425' }),
};

test('a bundled case of each language passes its controls', async () => {
  const { rows } = await workspace().cli(['check', 'bundled', '--case', Object.values(ONE_OF_EACH).join(), '--json']);
  const statuses = Object.fromEntries(rows.map((row) => [row.language, row.status === 'valid' ? 'valid' : row.detail]));
  expect(statuses).toEqual(Object.fromEntries(Object.keys(ONE_OF_EACH).map((language) => [language, 'valid'])));
});
