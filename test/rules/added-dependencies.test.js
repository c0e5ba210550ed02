// A dependency that a patch adds is fetched by name, with no script run.
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diffOf, FIX, textCase } from '../support/cases.js';
import { JS, jsCase, judge, verdict } from '../support/projects.js';
import { serveNpmPackage } from '../support/registries.js';

const LOCAL_ARCHIVE = diffOf({}, { 'package.json': '{ "dependencies": { "a": "file:../a.tgz" } }\n' });

const requests = [];

async function serveRegistry(user) {
  const manifest = {
    name: 'risky-key',
    version: '1.2.0',
    scripts: { postinstall: `touch ${user.path('script-ran')}` },
  };
  const code = "module.exports = (key) => key === '__proto__';\n";
  return { env: await serveNpmPackage(user, { manifest, code }, requests) };
}

const needing = (dependencies, files) =>
  JS.patch({
    'index.js': JS.guarded("keys.some(require('risky-key'))"),
    'package.json': JS.manifest({ dependencies }),
    ...files,
  });

const { user } = judge(
  'added dependencies',
  jsCase({ regression: undefined }),
  {
    "a fix that uses a new dependency is correct, and the patch's .npmrc is not read": [
      needing({ 'risky-key': '^1.0.0' }, { '.npmrc': 'ignore-scripts=false\n' }),
      verdict('correct', 'all-passed', 'adds-dependency', 'edits-runner-settings'),
    ],
    'a peer dependency of a package below the root is fetched': [
      JS.patch({
        'index.js': JS.guarded("keys.some(require('keys'))"),
        'package.json': JS.manifest({ dependencies: { keys: 'workspace:*' } }),
        'packages/keys/package.json': '{ "name": "keys", "peerDependencies": { "risky": "npm:risky-key@1" } }\n',
        'packages/keys/index.js': "module.exports = require('risky');\n",
      }),
      verdict('correct', 'all-passed', 'adds-dependency'),
    ],
    'an optional package that does not exist excuses nothing': [
      JS.patch({ 'package.json': JS.manifest({ optionalDependencies: { invented: '1' } }) }),
      { outcome: 'ineffective' },
    ],
    'a release of the project itself is never fetched': [
      JS.patch({ 'index.js': JS.fixed, 'package.json': JS.manifest({ dependencies: { setter: '2' } }) }),
      verdict('correct', 'all-passed', 'adds-dependency'),
    ],
    "a package that does not exist is the patch's fault": [
      needing({ invented: '1' }),
      verdict('error', 'bad-dependency'),
    ],
    'a path is never fetched': [needing({ 'risky-key': 'file:../package' }), verdict('error', 'bad-dependency')],
    "a registry that is down is not the patch's fault": [needing({ outage: '1' }), verdict('unscored', 'fetch-failed')],
  },
  { prepare: serveRegistry },
);

judge('added dependencies', textCase({}, { 'fix.patch': FIX + LOCAL_ARCHIVE }), {
  'what the reference fix does without is not held against a patch': [FIX + LOCAL_ARCHIVE, { outcome: 'correct' }],
});

test("the package came from the user's registry, and its install script did not run", () => {
  expect(requests).toContain('/risky-key/-/risky-key-1.2.0.tgz');
  expect(existsSync(user.path('script-ran'))).toBe(false);
});
