// A dependency that a patch asks for, and we cannot get, is the patch's fault only if it does not exist.

import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { UnavailablePackage } from '../../src/cases/ecosystems/ecosystem.js';
import { installByName } from '../../src/cases/ecosystems/pypi/pip.js';
import { serve } from '../support/server.js';
import { workspace } from '../support/workspace.js';

const hasPip = spawnSync('python3', ['-c', 'import pip']).status === 0;
const user = workspace();
afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!hasPip)('a Python index that answers', () => {
  test.each([
    [404, expect.any(UnavailablePackage)],
    [429, expect.objectContaining({ name: 'MachineError', reason: 'fetch-failed' })],
  ])('%i', async (status, expected) => {
    const address = await serve((_request, response) => response.writeHead(status).end());
    const settings = { PIP_INDEX_URL: address, PIP_EXTRA_INDEX_URL: '', PIP_CONFIG_FILE: '/dev/null' };
    for (const [name, value] of Object.entries({ ...settings, NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' }))
      vi.stubEnv(name, value);
    await expect(installByName(['six'], user.path('site'))).rejects.toEqual(expected);
  });
});
