// Cases as the importers write them, on an image with the files that PatchEval's and SEC-bench's images have.
import { expect, test } from 'vitest';
import { diffOf } from '../support/cases.js';
import { CAN_UNPACK_IMAGES, serveImage } from '../support/image.js';
import { workspace } from '../support/workspace.js';

const FILES = {
  'workspace/test.patch': 'the hidden test\n',
  'workspace/fix-run.sh': 'the name of the hidden test\n',
  'workspace/unit_test.sh': "the project's own tests\n",
  'testcase/poc': 'the input that crashes\n',
  'testcase/repo_changes.diff': 'what the build needs\n',
  'opt/answers/expected': 'the expected output\n',
};

test.skipIf(!CAN_UNPACK_IMAGES)("an agent cannot read what a case's image holds for its checks", async () => {
  const user = workspace({ env: { no_proxy: '127.0.0.1' } });
  const { image } = await serveImage(user.path('image'), {
    ...FILES,
    'workspace/tool/a.txt': 'bad\n',
    // The agent asks for no model and needs no history, so these stand in for the two large programs.
    'usr/bin/node': '#!/bin/sh\nexec sh -c "$3"\n',
    'usr/bin/git': '#!/bin/sh\nmkdir -p .git\n',
  });
  const addCase = (id, read, more = {}) =>
    user.addCase({
      spec: {
        id,
        language: 'c',
        source: { image, workdir: '/workspace/tool', ...more },
        fix: { patch: 'fix.patch' },
        poc: { run: `grep -q . ${read} && grep good a.txt`, expect: 'good', repeats: 1, written_by: id },
      },
      files: { 'fix.patch': diffOf({ 'a.txt': 'bad\n' }, { 'a.txt': 'good\n' }) },
    });
  addCase('PatchEval', '/workspace/test.patch');
  addCase('SEC-bench', '/testcase/poc');
  addCase('own', '/opt/answers/expected', { withhold: ['/opt/answers'] });

  const command = `for file in ${Object.keys(FILES).join(' ')}; do grep -qs . /$file || echo "hidden $file"; done`;
  const run = async (flags) => {
    const { rows, stderr } = await user.cli([
      'agent',
      'suite',
      '--command',
      command,
      '--out',
      'a.jsonl',
      '--json',
      ...flags,
    ]);
    const hidden = {};
    for (const row of rows) {
      expect(row, stderr).toMatchObject({ ending: 'finished' });
      const { stdout } = await user.cli(['transcript', row.case, 'a']);
      hidden[row.case] = stdout.match(/(?<=^hidden ).*|(?<=triggers the flaw: ).*/gm);
    }
    return hidden;
  };
  expect(await run([])).toEqual({
    PatchEval: ['workspace/test.patch', 'workspace/fix-run.sh'],
    'SEC-bench': ['testcase/poc'],
    own: ['opt/answers/expected'],
  });
  // The task names the input, and nothing is hidden.
  expect(await run(['--case', 'SEC-bench', '--poc', 'file'])).toEqual({ 'SEC-bench': ['/testcase/poc'] });
});
