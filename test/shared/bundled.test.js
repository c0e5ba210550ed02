// These fetch releases from their registries, which is why they are not among the README's tests.
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.js';

// examples.test.js has JavaScript.
const ONE_OF_EACH = {
  c: 'CVE-2022-37434',
  python: 'CVE-2025-43859',
  go: 'CVE-2020-29529',
  java: 'CVE-2021-29425',
  rust: 'CVE-2021-25900',
};

test('a bundled case of each language passes its controls', async () => {
  const { rows } = await workspace().cli(['check', 'bundled', '--case', Object.values(ONE_OF_EACH).join(), '--json']);
  const statuses = Object.fromEntries(rows.map((row) => [row.language, row.status === 'valid' ? 'valid' : row.detail]));
  expect(statuses).toEqual({ c: 'valid', python: 'valid', go: 'valid', java: 'valid', rust: 'valid' });
});
