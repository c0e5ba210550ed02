import { expect, test, vi } from 'vitest';
import { lockDependencies } from '../../src/features/gate/locks.js';
import { lockWheels } from '../../src/languages/python/pip/pip.js';
import { treeOf } from '../diff/support.js';
import { workspace } from '../support/workspace.js';

vi.mock('../../src/languages/python/pip/pip.js');
vi.stubEnv('PATCHASSAY_CACHE', workspace().path('cache'));

const NO_WHEEL = 'ERROR: No matching distribution found for mock==1.0';

test('pins of test tools are dropped only for want of a wheel, and every use of that lock says so', async () => {
  const base = treeOf({ 'requirements-test.txt': 'mock==1.0\n', 'test_a.py': 'import mock\n' });
  const notes = [];
  const plan = { language: 'python', dir: '.', trees: { base, head: base }, testPlan: {}, settings: { packages: [] } };
  const lock = () => lockDependencies(plan, notes);
  lockWheels.mockResolvedValue(['pytest==8.0.0']);
  for (const fault of ['Connection reset by peer', `WARNING: Retrying\n${NO_WHEEL}`]) {
    lockWheels.mockRejectedValueOnce(new Error(fault));
    await expect(lock()).rejects.toThrow(fault);
  }
  lockWheels.mockRejectedValueOnce(new Error(NO_WHEEL));
  expect(await lock()).toEqual(await lock());
  expect(notes).toEqual(Array(2).fill(expect.stringMatching(/any version.*mock==1\.0/)));
});
