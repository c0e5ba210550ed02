// A package manager joins by one line in its language's pack, and package clients come from the case's toolchain.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lockDependencies } from '../../src/features/gate/locks.js';
import { projectPrefix } from '../../src/features/gate/project-kind.js';
import { run } from '../../src/index.js';
import { PACKS } from '../../src/languages/index.js';
import { hasAnyFile } from '../../src/languages/package-manager.js';
import { defaultPackageManager } from '../../src/languages/package-managers.js';
import { hostProvider } from '../../src/platform/toolchains/host.js';
import { treeOf } from '../diff/support.js';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
vi.stubEnv('PATCHASSAY_CACHE', user.path('cache'));

/** words.list names the packages. Each is an empty file in the folder $WORDS. */
const words = {
  name: 'words',
  registry: 'npm',
  manifests: ['words.list'],
  env: { WORDS: 'installed' },
  buildCaches: [],
  detect: (project) => hasAnyFile(project, ['words.list']),
  lockBranch: async () => ({ folder: 'locked-words' }),
  install: ({ runOnline }) => runOnline('mkdir $WORDS && cd $WORDS && xargs touch < ../words.list'),
  async addedBy(changes) {
    const manifest = changes.find(({ path }) => path === 'words.list');
    return manifest ? String(manifest.after.content).trim().split('\n').slice(1) : [];
  },
  async fetchAdded(changes) {
    const names = await words.addedBy(changes);
    const write = (name) => ({ kind: 'write', path: `installed/${name}`, mode: 'file', content: Buffer.alloc(0) });
    return { edits: names.map(write), digests: names };
  },
};

function addToPack() {
  PACKS.javascript.packageManagers.unshift(words);
  onTestFinished(() => void PACKS.javascript.packageManagers.shift());
}

test('a run installs with the manager that detects the project, and leaves other projects to the default', async () => {
  addToPack();
  // The last line of a.txt names the package that the code needs.
  const build = 'test -f "$WORDS/$(tail -n 1 a.txt)"';
  user.addCase(textCase({ build }, { 'project/words.list': 'three\n' }));
  user.addCase(textCase({ id: 'TEXT-2', build: 'test -z "$WORDS" && test ! -e installed' }));
  const needing = diffOf(TEXT_PROJECT, { 'a.txt': 'one\ngood\nfour\n' });
  const declaring = diffOf({ 'words.list': 'three\n' }, { 'words.list': 'three\nfour\n' });
  const predictions = [
    { case: 'TEXT-1', system: 'installed', patch: FIX },
    { case: 'TEXT-1', system: 'added', patch: needing + declaring },
    { case: 'TEXT-1', system: 'undeclared', patch: needing },
    { case: 'TEXT-2', system: 'default', patch: FIX },
  ];
  writeFileSync(user.path('predictions.jsonl'), predictions.map((row) => JSON.stringify(row)).join('\n'));
  const results = {};
  await run(user.path('suite'), [user.path('predictions.jsonl')], {
    store: user.path('store.sqlite'),
    onResult: ({ system, outcome, flags }) => (results[system] = [outcome, flags.includes('adds-dependency')]),
  });
  expect(results).toEqual({
    installed: ['correct', false],
    added: ['correct', true],
    undeclared: ['error', false],
    default: ['correct', false],
  });
});

test('the gate finds a project by the manifest of that manager, and locks through it', async () => {
  addToPack();
  expect(projectPrefix(treeOf({ 'app/words.list': '' }), '', [{ path: 'app/src/a.js' }])).toBe('app/');
  const base = treeOf({ 'words.list': '' });
  const trees = { base, head: base };
  const plan = { language: 'javascript', dir: '.', trees, testPlan: {}, settings: { packages: [] } };
  expect(await lockDependencies(plan, [])).toEqual({ dependencies: { npm: 'locked-words' } });
});

const lock = (packages) => (manager, tree, toolchain) => manager.lock({ tree, target: tree, packages }, toolchain);

test.each([
  ['javascript', 'npm', lock([])],
  ['python', 'python3', lock([])],
  ['java', 'mvn', lock([])],
  ['rust', 'cargo', lock([])],
  ['go', 'go', (manager, tree, toolchain) => manager.install({ tree, dir: '.', toolchain })],
])("%s runs the toolchain's %s", async (language, client, use) => {
  const folder = user.path(language);
  user.write({
    [`${language}/bin/${client}`]: `#!/bin/sh\necho "$MARK" > ${folder}/ran\nexit 1\n`,
    [`${language}/go.mod`]: '',
  });
  const toolchain = { clientEnv: { PATH: join(folder, 'bin'), MARK: 'pinned' } };
  await expect(use(defaultPackageManager(language), folder, toolchain)).rejects.toMatchObject({
    reason: 'fetch-failed',
  });
  expect(readFileSync(join(folder, 'ran'), 'utf8')).toBe('pinned\n');
});

test('the host gives any tool that it has, and can do without an optional one', async () => {
  user.write({ 'tools/wordc': '#!/bin/sh\necho wordc 1.2\n' });
  const path = process.env.PATH;
  vi.stubEnv('PATH', `${user.path('tools')}:${path}`);
  onTestFinished(() => void vi.stubEnv('PATH', path));
  const absent = { name: 'wordlink', debianPackage: 'word-tools' };
  const { versions, shown } = await hostProvider.resolve([{ name: 'wordc' }, { ...absent, isOptional: true }]);
  expect(versions).toEqual({ wordc: 'wordc 1.2', platform: expect.any(String) });
  expect(shown).toContain(user.path('tools/wordc'));
  await expect(hostProvider.resolve([absent])).rejects.toThrow(/need wordlink\. Install it: .*word-tools$/);
});
