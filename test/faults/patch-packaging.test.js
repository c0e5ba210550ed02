// Packaging does not decide the score, and the tree tested is base plus patch. test/diff has these at parser level.
import { describe, expect, test } from 'vitest';
import { diffOf, FIX, TEXT_PATCHES, textCase } from '../support/cases.js';
import { judge, verdict } from '../support/projects.js';

const repaired = (...repairs) => ({ outcome: 'correct', repairs });
const fence = (diff) => `\`\`\`diff\n${diff}\`\`\`\n`;
const STUB = 'diff --git a/out.bin b/out.bin\nnew file mode 100644\nBinary files /dev/null and b/out.bin differ\n';
const NOTHING_RAN = { phases: { build: 'not-run', poc: 'not-run', regression: 'not-run', developer: 'not-run' } };
const onB = FIX.replaceAll('a.txt', 'b.txt');

describe('one run of damaged patches', () => {
  const { show } = judge('packaging', textCase({}, { 'project/b.txt': 'one\nbad\nthree\n' }), {
    'no last newline': [FIX.slice(0, -1), repaired('added-final-newline')],
    'a real no-newline marker': [diffOf({ 'a.txt': 'one\nbad\nthree\n' }, { 'a.txt': 'one\ngood\nthree' }), repaired()],
    'counts that are too high': [FIX.replace('-1,3 +1,3', '-1,7 +1,9'), repaired('recounted-hunks')],
    'an uncounted added line is tested too': [`${FIX}+bad\n`, { outcome: 'ineffective', repairs: ['recounted-hunks'] }],
    'a retracted draft': [
      `${fence(TEXT_PATCHES.ineffective)}No, that is wrong.\n${fence(FIX)}`,
      repaired('extracted-from-reply'),
    ],
    'a binary stub': [FIX + STUB, repaired('dropped-binary-stub')],
    'one wrong context line in a second file runs no test': [
      FIX + onB.replace(' three', ' tree'),
      { ...verdict('error', 'does-not-apply'), ...NOTHING_RAN },
    ],
    'a backwards diff is never flipped': [
      diffOf({ 'a.txt': 'one\ngood\nthree\n' }, { 'a.txt': 'one\nbad\nthree\n' }),
      { ...verdict('error', 'reversed'), ...NOTHING_RAN },
    ],
  });

  test('the notes name the block that was used, and the draft', async () => {
    expect((await show('a retracted draft')).notes.join('\n')).toMatch(/used diff block 2.*\n.*ignored diff block 1/);
  });
});

describe('a CRLF project', () => {
  const developer = { run: "printf 'one\\r\\ngood\\r\\nthree\\r\\n' | cmp - a.txt && echo same", expect: 'same' };
  judge('packaging', textCase({ developer }, { 'project/a.txt': 'one\r\nbad\r\nthree\r\n' }), {
    'an LF diff leaves the tested file CRLF, byte for byte': [FIX, repaired('converted-line-endings')],
  });
});
