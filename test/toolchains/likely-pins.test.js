import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { checkWithLikelyPins } from '../../dist/features/importers/try-pins.js';
import { textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
vi.stubEnv('PATCHASSAY_CACHE', user.path('cache'));
vi.stubEnv('MAMBA_OFFLINE', 'true');
vi.stubEnv('CONDA_OFFLINE', 'true');

const [series] = process.versions.node.split('.');

test.each([
  ['takes the next likely one', 'WORKS', ':', 'valid', series],
  ['keeps it if no other works either', 'BROKEN', 'false', 'unchecked', '1'],
])('an imported case whose pin fails %s', async (_title, id, build, status, pinned) => {
  const manifest = JSON.stringify({ engines: { node: series } });
  user.addCase(textCase({ id, build, toolchain: { node: '1' } }, { 'project/package.json': manifest }));
  const file = user.path('suite', id, 'case.yaml');
  expect(await checkWithLikelyPins(file, { store: user.path('store') })).toMatchObject({ status });
  expect(readFileSync(file, 'utf8')).toMatch(new RegExp(`node"?: "${pinned}"`));
});
