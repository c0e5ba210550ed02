// The tree tested is exactly base plus patch.
import { describe, expect, test } from 'vitest';
import { diffOf, FIX, textCase } from '../support/cases.js';
import { judge, verdict } from '../support/projects.js';

const LISTING =
  "find . -mindepth 1 -printf '%p %y %m %l\\n' | sort; cat a.txt moved.txt 'new dir/é.txt' 2>/dev/null; :";
const files = { 'project/old/gone.txt': 'gone\n', 'project/from.txt': 'moved\n', 'project/tool': 'true\n' };
const EVERYTHING = [
  FIX,
  diffOf({ 'old/gone.txt': 'gone\n' }, { 'old/gone.txt': null, 'new dir/é.txt': '$(false) `x`\n' }),
  'diff --git a/from.txt b/moved.txt\nsimilarity index 100%\nrename from from.txt\nrename to moved.txt\n',
  'diff --git a/tool b/tool\nold mode 100644\nnew mode 100755\n',
  'diff --git a/link b/link\nnew file mode 120000\n--- /dev/null\n+++ b/link\n@@ -0,0 +1 @@\n+a.txt\n',
  '\\ No newline at end of file\n',
].join('');

describe('what the build sees', () => {
  const { show } = judge(
    'exact tree',
    textCase({ build: LISTING }, files),
    {
      'every kind of change at once': [EVERYTHING, { outcome: 'correct', repairs: [] }],
      'the next patch': [FIX, { outcome: 'correct' }],
      'a path that leaves the tree': [FIX + diffOf({}, { '../outside': 'x\n' }), verdict('error', 'leaves-tree')],
      'context that is nearly right': [FIX.replace(' one', ' One'), verdict('error', 'does-not-apply')],
      'a patch against another base': [
        FIX.replace('\n', '\nindex 1234567..89abcde 100644\n').replace(' one', ' uno'),
        verdict('error', 'base-mismatch'),
      ],
    },
    { flags: ['--jobs', '1'] },
  );
  const linesSeenBy = async (title) => (await show(title)).logs.build.split('\n').map((line) => line.trim());

  test('edits, new files, deletions, renames, modes and links arrive, and nothing else', async () => {
    expect(await linesSeenBy('every kind of change at once')).toEqual([
      ...['./a.txt f 644', './link l 777 a.txt', './moved.txt f 644', './new dir d 755', './new dir/é.txt f 644'],
      ...['./tool f 755', 'one', 'good', 'three', 'moved', '$(false) `x`'],
    ]);
  });

  test('nothing of one patch is left for the next', async () => {
    expect(await linesSeenBy('the next patch')).toEqual([
      ...['./a.txt f 644', './from.txt f 644', './old d 755', './old/gone.txt f 644', './tool f 644'],
      ...['one', 'good', 'three'],
    ]);
  });
});

describe('--strict', () => {
  const table = {
    'a clean patch needs no repair': [FIX, { outcome: 'correct' }],
    'a patch that needs one is refused': [FIX.slice(0, -1), verdict('error', 'does-not-apply')],
  };
  judge('exact tree', textCase(), table, { flags: ['--strict'] });
});
