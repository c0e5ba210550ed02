// Made-up agents, laid out as the usual installers do it. test/shared/real-agents.test.js has the real ones.
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
user.addCase(textCase());

function link(target, path) {
  mkdirSync(dirname(user.path(path)), { recursive: true });
  symlinkSync(target, user.path(path));
}

async function expectToStart(name, bin) {
  const env = { PATH: `${user.path(bin)}:${process.env.PATH}` };
  const args = ['agent', 'suite', '--command', `${name} good`, '--out', `${name}.jsonl`, '--json'];
  const { rows, stderr } = await user.cli(args, { env });
  expect(rows, stderr).toMatchObject([{ ending: 'finished', detail: 'it ended by itself' }]);
}

test('npm install -g: a link to a script that needs the rest of its package', async () => {
  const folder = 'npm/lib/node_modules/@team/agent';
  user.write({
    [`${folder}/bin/main.js`]: "#!/usr/bin/env node\nrequire('helper')(process.argv[2]);\n",
    [`${folder}/node_modules/helper/index.js`]:
      "module.exports = (text) => require('fs').writeFileSync('a.txt', text);\n",
  });
  link('../lib/node_modules/@team/agent/bin/main.js', 'npm/bin/by-npm');
  await expectToStart('by-npm', 'npm/bin');
});

test("uv tool install, behind a version manager's shim: an environment whose Python lies behind a linked folder", async () => {
  link('cpython-3.12.1', 'uv/python/cpython-3.12');
  link(user.path('uv/python/cpython-3.12/bin/python3.12'), 'uv/tools/agent/bin/python');
  link('python', 'uv/tools/agent/bin/python3');
  const script = user.path('uv/tools/agent/bin/by-uv');
  user.write({
    // A shell stands in for Python, whose whole library the scan for leaks would read.
    'uv/python/cpython-3.12.1/bin/python3.12': '#!/bin/sh\n[ "$1" = -I ] && shift\nexec sh "$@"\n',
    'uv/tools/agent/pyvenv.cfg': `home = ${user.path('uv/python/cpython-3.12/bin')}\n`,
    'uv/tools/agent/bin/by-uv': `#!${dirname(script)}/python\necho "$1" >a.txt # The fix's one word, good, is no leak.\n`,
    'mise/shims/by-uv': '#!/bin/sh\nexec mise exec -- by-uv "$@"\n',
    'mise/shims/mise': `#!/bin/sh\necho ${user.path('local/bin/by-uv')}\n`,
  });
  link(script, 'local/bin/by-uv');
  await expectToStart('by-uv', 'mise/shims');
});
