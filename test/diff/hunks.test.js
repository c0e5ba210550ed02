import { describe, expect, test } from 'vitest';
import {
  apply,
  BAD,
  create,
  edit,
  expectApplied,
  expectFixed,
  expectRefused,
  FIX,
  fence,
  GOOD,
  lines,
  textsOf,
} from './support.js';

const withHeader = (header) => FIX.replace('@@ -1,3 +1,3 @@\n', header && `${header}\n`);
const GAP = 'filler\n'.repeat(20);
const TWINS = { 'a.txt': `top\n${BAD}${GAP}middle\n${BAD}` };

describe('where a hunk ends', () => {
  test('counts one too high do not swallow the next header', () => {
    const patch = withHeader('@@ -1,4 +1,4 @@') + FIX.replaceAll('a.txt', 'b.txt');
    expectApplied(apply(patch, { 'a.txt': BAD, 'b.txt': BAD }), { 'a.txt': GOOD, 'b.txt': GOOD }, ['recounted-hunks']);
  });

  test.each(['@@ -1,2 +1,2 @@', '@@ -1,9 +1,9 @@', '@@ -1,0 +1,0 @@', '@@'])(
    'SQL comments are not headers under %s',
    (header) => {
      const patch = edit('q.sql', header, '--- old', '+++ new', ' select');
      expect(textsOf(apply(patch, { 'q.sql': '-- old\nselect\n' }))).toEqual({ 'q.sql': '++ new\nselect\n' });
    },
  );

  test('context that lost its prefix is restored, and has to match', () => {
    const trimmed = edit('a.txt', '@@ -1,3 +1,3 @@', '', '-bad', '+good', '');
    expectApplied(apply(trimmed, { 'a.txt': '\nbad\n\n' }), { 'a.txt': '\ngood\n\n' }, ['restored-context-prefix']);
    expectFixed(apply(FIX.replace(' one', 'one')), ['restored-context-prefix']);
    expectRefused(apply(`${FIX}...\n+four\n`), 'does-not-apply');
  });

  test('blank lines and a bare @@ after a hunk are not part of it', () => {
    expectFixed(apply(`${FIX}\n\n`), []);
    expectFixed(apply(`${withHeader('@@ -1,4 +1,4 @@')}\n`), ['recounted-hunks']);
    expectFixed(apply(`${FIX}@@\n`), ['recounted-hunks']);
  });

  test('added lines without their sign are refused, not lost', () => {
    const patch = create('n', 'x', 'y').replace('+y', 'y');
    for (const text of [patch, fence(patch)]) expectRefused(apply(text), 'does-not-apply');
  });
});

describe('where a hunk goes', () => {
  test.each(['@@ -40,3 +40,3 @@', '@@', '@@ ... @@', '@@ -X,Y +X,Y @@', ''])(
    '%j is placed by its context',
    (header) => {
      expectFixed(apply(withHeader(header)), ['relocated-hunks']);
    },
  );

  test('right or nearly right numbers choose between twins', () => {
    const second = { 'a.txt': `top\n${BAD}${GAP}middle\n${GOOD}` };
    expectApplied(apply(withHeader('@@ -26,3 +26,3 @@'), TWINS), second, []);
    expectApplied(apply(withHeader('@@ -24,3 +24,3 @@'), TWINS), second, ['relocated-hunks']);
  });

  test.each(['@@', '@@ -12,3 +12,3 @@', '@@ -500,3 +500,3 @@'])('twins under %s are refused', (header) => {
    expectRefused(apply(withHeader(header), TWINS), 'does-not-apply', /ambiguous.*lines 2, 26/);
  });

  test('the hunk before rules out an earlier twin', () => {
    const patch = edit('a.txt', '@@', '-middle', '+centre', '@@', '-bad', '+good');
    expect(textsOf(apply(patch, TWINS))).toEqual({ 'a.txt': `top\n${BAD}${GAP}centre\n${GOOD}` });
  });

  test('an insertion without context needs a number that can be trusted', () => {
    expectApplied(apply(edit('a.txt', '@@ -3,0 +4 @@', '+four')), { 'a.txt': `${BAD}four\n` }, []);
    for (const header of ['@@', '@@ -9,0 +10 @@', '@@ -2,3 +2,4 @@']) {
      expectRefused(apply(edit('a.txt', header, '+four')), 'does-not-apply', 'usable line number');
    }
    const drifted = edit('a.txt', '@@ -1 +1 @@', '-bad', '+good', '@@ -3,0 +4 @@', '+four');
    expectRefused(apply(drifted), 'does-not-apply', 'proved wrong');
  });

  test('hunks may come out of order and share context, but not changes', () => {
    const patch = edit('a.txt', '@@ -2,2 +2,2 @@', ' bad', '-three', '+3', '@@ -1,2 +1,2 @@', '-one', '+1', ' bad');
    expectApplied(apply(patch), { 'a.txt': '1\nbad\n3\n' }, ['reordered-hunks']);
    expectRefused(apply(`${FIX}@@ -2 +2 @@\n-bad\n+other\n`), 'does-not-apply', 'same place');
  });

  test('there is no fuzz, not even for white space', () => {
    expectRefused(apply(FIX.replace(' one', ' one ')), 'does-not-apply');
    expectRefused(apply(withHeader('@@ -1,2 +1,2 @@').replace('three', 'tree')), 'does-not-apply');
  });
});

describe('why a patch fails', () => {
  const indexed = (blob, diff) => `diff --git a/a.txt b/a.txt\nindex ${blob}..1234567 100644\n${diff}`;
  const WRONG = FIX.replace('-bad', '-worse');
  // `git hash-object` of the three bytes "hi\n".
  const HI = '45b983b';

  test('another blob is a base mismatch only if the patch fails', () => {
    expectFixed(apply(indexed(HI, FIX)), []);
    expectRefused(apply(indexed(HI, WRONG)), 'base-mismatch', /hunk 1.*45b983b/);
    expectRefused(apply(indexed(HI, WRONG), {}), 'base-mismatch', 'no such file');
    expectRefused(apply(indexed(HI, WRONG), { 'a.txt': 'hi\n' }), 'does-not-apply');
  });

  test('a failed removal is not called reversed', () => {
    const deletion = lines(
      'diff --git a/x b/x',
      'deleted file mode 100644',
      `index ${HI}..0000000`,
      '--- a/x',
      '+++ /dev/null',
      '@@ -1 +0,0 @@',
      '-hi',
    );
    expectRefused(apply(deletion), 'base-mismatch');
    expectRefused(apply(edit('a.txt', '@@ -1,2 +1 @@', ' one', '-worse')), 'does-not-apply');
  });

  test('a deletion has to account for the whole file', () => {
    expectRefused(
      apply(lines('--- a/a.txt', '+++ /dev/null', '@@ -1 +0,0 @@', '-one')),
      'does-not-apply',
      'holds more',
    );
  });

  test('a new file does not overwrite', () =>
    expectRefused(apply(create('a.txt', 'x')), 'does-not-apply', 'already exists'));
});
