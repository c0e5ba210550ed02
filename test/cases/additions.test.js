// A dependency that a patch asks for, and we cannot get, is the patch's fault only if it does not exist.

import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { UnavailablePackage } from '../../src/languages/package-manager.js';
import { defaultPackageManager } from '../../src/languages/package-managers.js';
import { installByName } from '../../src/languages/python/pip/pip.js';
import { findProgram } from '../../src/platform/host/programs.js';
import { treeOf } from '../diff/support.js';
import { diffOf, FIX, textCase } from '../support/cases.js';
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
    await expect(installByName({}, ['six'], user.path('site'))).rejects.toEqual(expected);
  });
});

describe('a change to what the project needs', () => {
  const project = {
    'Cargo.toml': '[package]\nversion = "1.0.0"\n[dependencies]\nsmallvec = "0.6"\n',
    'Cargo.lock': '[[package]]\nname = "smallvec"\nversion = "0.6.9"\nsource = "registry"\n',
    'pom.xml': `<project><properties><v>1</v></properties>
      <dependency><artifactId>a</artifactId><version>\${v}</version></dependency></project>`,
    'requirements.txt': 'bleach==2.0\n',
    '.patchassay/dependencies/python/bleach-2.0.dist-info/METADATA': '',
  };
  const forTests = '<dependency><artifactId>m</artifactId><version>1</version><scope>test</scope></dependency>';

  test.for([
    ['rust', 'Cargo.toml', /$/, '[dev-dependencies]\ntempfile = "3"\n', 'unfetched'],
    ['rust', 'Cargo.toml', '"0.6"', '"1.6.1"', 'unfetched'],
    ['rust', 'Cargo.toml', '"0.6"', '{ version = "0.6", features = [\n  "serde",\n] }', 'unfetched'],
    ['rust', 'Cargo.lock', '0.6.9', '0.6.14', 'unfetched'],
    ['rust', 'Cargo.toml', '"0.6"', '{ version = "0.6.5" } # at least', 'tested'],
    ['rust', 'Cargo.toml', '1.0.0', '1.0.1', 'tested'],
    ['java', 'pom.xml', /(?=<\/project>)/, forTests, 'unfetched'],
    ['java', 'pom.xml', '<v>1', '<v>2', 'unfetched'],
    ['java', 'pom.xml', /(?=<\/project>)/, `<!-- ${forTests} -->`, 'tested'],
    ['python', 'requirements.txt', '==2.0', '>=3.3', 'outdated'],
    ['python', 'requirements.txt', '==2.0', '>=1.5', 'tested'],
  ])('%s: in %s, %s to %j', async ([language, path, from, to, expected], { skip }) => {
    skip(language === 'python' && !hasPip);
    const base = treeOf(project);
    const after = { mode: 'file', content: Buffer.from(project[path].replace(from, to)) };
    const fetched = defaultPackageManager(language).fetchAdded([{ path, before: base.read(path), after }], {
      base,
      toolchain: {},
    });
    const { unfetched = [], outdated = [] } = await fetched;
    expect(unfetched.length > 0 ? 'unfetched' : outdated.length > 0 ? 'outdated' : 'tested').toBe(expected);
  });
});

test.skipIf(!findProgram('rustc'))(
  'a crate that cannot be fetched leaves a patch unscored only if it fails',
  async () => {
    const project = { 'a.txt': 'one\nbad\nthree\n', 'fuzz/Cargo.toml': '[dependencies]\n' };
    const needing = diffOf(project, { 'fuzz/Cargo.toml': '[dependencies]\narbitrary = "1"\n' });
    user.addCase(textCase({ language: 'rust' }, { 'project/fuzz/Cargo.toml': project['fuzz/Cargo.toml'] }));
    const { rows } = await user.run([FIX + needing, needing].map((patch) => ({ case: 'TEXT-1', patch })));
    expect(rows.map(({ reason }) => reason)).toEqual(['all-passed', 'dependency-not-fetched']);
  },
);
