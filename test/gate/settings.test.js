import { expect, test } from 'vitest';
import { readSettings } from '../../src/features/gate/settings.js';
import { workspace } from '../support/workspace.js';

const user = workspace();

test.each([
  ['repeats: 5\n', 5],
  ['', 3],
])('settings may start with a banner, and go on with %j', async (rest, repeats) => {
  user.write({ 'patchassay.yaml': `\uFEFF${'#'.repeat(80)}\r\n\n  # Settings\n${rest}` });
  expect(await readSettings(user.path('.'), 'patchassay.yaml')).toMatchObject({ repeats });
});
