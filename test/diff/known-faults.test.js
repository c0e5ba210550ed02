// Faults that other harnesses have had: packaging decides the score, the tree tested is not base plus patch, or an empty
// patch counts as a fix.
import { expect, test } from 'vitest';
import { apply, BAD, edit, expectApplied, expectFixed, expectRefused, FIX, fence, GOOD, lines } from './support.js';

test('a diff without its last newline applies, and the repair is recorded', () => {
  expectFixed(apply(FIX), []);
  expectFixed(apply(FIX.slice(0, -1)), ['added-final-newline']);
});

test('a real no-newline marker is honoured', () => {
  const patch = edit('a.txt', '@@ -3 +3 @@', '-three', '+end', '\\ No newline at end of file');
  expectApplied(apply(patch), { 'a.txt': 'one\nbad\nend' }, []);
  expectApplied(apply(patch.slice(0, -1)), { 'a.txt': 'one\nbad\nend' }, ['added-final-newline']);
});

test('counts that are too high are recomputed', () => {
  expectFixed(apply(FIX.replace('-1,3 +1,3', '-1,7 +1,9')), ['recounted-hunks']);
});

test('counts that are too low lose no added line', () => {
  expectApplied(apply(`${FIX}+four\n`), { 'a.txt': `${GOOD}four\n` }, ['recounted-hunks']);
  expectApplied(apply(FIX.replace('+good', '+good\n+more')), { 'a.txt': lines('one', 'good', 'more', 'three') }, [
    'recounted-hunks',
  ]);
});

test('an LF diff applies to a CRLF file, which stays CRLF', () => {
  const result = apply(FIX, { 'a.txt': 'one\r\nbad\r\nthree\r\nstray\n' });
  expectApplied(result, { 'a.txt': 'one\r\ngood\r\nthree\r\nstray\n' }, ['converted-line-endings']);
});

test('the last fence wins over a draft, and the notes name both', () => {
  const result = apply(`${fence(FIX.replace('good', 'worse'))}No, that is wrong.\n${fence(FIX)}`);
  expectFixed(result, ['extracted-from-reply']);
  expect(result.notes).toEqual([
    expect.stringMatching(/^used diff block 2 of 2/),
    expect.stringMatching(/^ignored diff block 1 of 2/),
  ]);
});

test('a binary stub is dropped with a note, and the rest is graded', () => {
  const stub = lines(
    'diff --git a/out.bin b/out.bin',
    'new file mode 100644',
    'index 0000000..1234567',
    'Binary files /dev/null and b/out.bin differ',
  );
  for (const patch of [FIX + stub, stub + FIX, `${FIX}Binary files a/out.bin and b/out.bin differ\n`]) {
    const result = apply(patch);
    expectFixed(result, ['dropped-binary-stub']);
    expect(result.notes).toEqual([expect.stringContaining('out.bin')]);
  }
  expectRefused(apply(stub), 'no-patch', 'no content');
});

test('one wrong context line refuses the whole patch, and says where', () => {
  const result = apply(FIX + FIX.replaceAll('a.txt', 'b.txt').replace(' three', ' tree'), {
    'a.txt': BAD,
    'b.txt': BAD,
  });
  expectRefused(result, 'does-not-apply');
  expect(result.detail).toBe(
    '"b.txt", hunk 1 (line 10): line 14 of the patch expects "tree", but line 3 of the file is "three"',
  );
});

test('a backwards diff is reported as reversed, never flipped', () => {
  expectRefused(apply(FIX, { 'a.txt': GOOD }), 'reversed');
  expectRefused(
    apply(`diff --git a/a.txt b/a.txt\nindex 1111111..2222222 100644\n${FIX}`, { 'a.txt': GOOD }),
    'reversed',
  );
});

test('a patch that is only half backwards does not apply', () => {
  expectRefused(apply(FIX + FIX.replaceAll('a.txt', 'b.txt'), { 'a.txt': BAD, 'b.txt': GOOD }), 'does-not-apply');
});

test.each([
  ['an empty string', '', 'blank'],
  ['only spaces', '  \n\t', 'blank'],
  ['a line replaced by itself', FIX.replace('good', 'bad'), 'no net change'],
  ['a change and its undoing', FIX + edit('a.txt', '@@ -2 +2 @@', '-good', '+bad'), 'no net change'],
])('%s is no patch', (_, patch, detail) => {
  expectRefused(apply(patch), 'no-patch', detail);
});
