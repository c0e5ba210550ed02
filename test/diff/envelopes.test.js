import { expect, test } from 'vitest';
import {
  apply,
  BAD,
  executable,
  expectApplied,
  expectFixed,
  expectRefused,
  FIX,
  GOOD,
  lines,
  textsOf,
} from './support.js';

const envelope = (...body) => lines('*** Begin Patch', ...body, '*** End Patch');
const UPDATE = ['*** Update File: a.txt', '@@', ' one', '-bad', '+good'];
const CLASSES = lines(
  'class A:',
  '  def f():',
  '    pass',
  'class B(A):',
  '  def f():',
  '    pass',
  '  def g():',
  '    pass',
);
const update = (...body) => apply(envelope('*** Update File: a.py', ...body), { 'a.py': CLASSES });
const changedLine = (result) => textsOf(result)['a.py'].split('\n').indexOf('    check()') + 1;

test('an envelope adds, replaces, deletes and moves files', () => {
  const patch = envelope(
    ...['*** Add File: new.txt', '+new', '*** Add File: whole.txt', '+all', '*** Delete File: gone.txt'],
    ...['*** Update File: a.txt', '*** Move to: b.txt', '-bad', '+good'],
  );
  const result = apply(patch, { 'a.txt': executable(BAD), 'gone.txt': BAD, 'whole.txt': BAD });
  const texts = { 'a.txt': null, 'b.txt': GOOD, 'gone.txt': null, 'new.txt': 'new\n', 'whole.txt': 'all\n' };
  expectApplied(result, texts, ['converted-envelope']);
  expect(result.changes[1].after.mode).toBe('executable');
});

test.each([
  [['@@ def g():'], 8],
  [['@@ class A:'], 3],
  [['@@ class B', '@@   def f():'], 6],
  [['@@ -6,1 +6,1 @@'], 6],
])('%j places a hunk that matches several times', (headers, line) => {
  expect(changedLine(update(...headers, '-    pass', '+    check()'))).toBe(line);
});

test('the end-of-file marker places a hunk, and bare added lines are appended', () => {
  expect(changedLine(update('@@', '-    pass', '+    check()', '*** End of File'))).toBe(8);
  expect(changedLine(update('@@', '+    check()'))).toBe(9);
});

test.each([
  [['@@', '-    pass', '+    check()'], 'ambiguous'],
  [['@@ def f():', '-    pass', '+    check()'], 'ambiguous'],
  [['@@ def missing():', '-    pass', '+    check()'], 'ambiguous'],
  [['@@ def g():', '-class A:', '+class C:'], 'do not come after'],
  [['@@ def g():', '+    check()'], 'neither context'],
])('%j is refused', (body, detail) => expectRefused(update(...body), 'does-not-apply', detail));

test.each([
  `<patch>${envelope(...UPDATE).trimEnd()}</patch>`,
  `1. Run:\n${envelope(...UPDATE).replace(/^(?=.)/gm, '   ')}`,
  envelope(UPDATE[0], '--- a/a.txt', '+++ b/a.txt', ...UPDATE.slice(1)),
  `${envelope('*** Update File: a.txt', '-one', '+draft')}Better:\n${envelope(...UPDATE)}`,
  envelope(FIX),
])('%j is read', (text) => expect(textsOf(apply(text))).toEqual({ 'a.txt': GOOD }));

test('an envelope that is cut off, or has lost a sign, is refused', () => {
  expectRefused(apply(lines('*** Begin Patch', ...UPDATE)), 'not-a-patch', 'cut off');
  expectRefused(apply(envelope('*** Add File: b', '+x', 'y')), 'not-a-patch', 'line 4 of the new file');
});

test('its paths obey the rules of a diff', () => {
  expectRefused(apply(envelope('*** Update File: a.txt', '*** Move to: ../x')), 'leaves-tree');
  const withTest = envelope(...UPDATE, '*** Update File: test/x', '-no', '+match');
  expectFixed(
    apply(withTest, undefined, (path) => path.startsWith('test/')),
    ['converted-envelope'],
  );
});

test("an envelope in a commit's message is not part of the patch", () => {
  const mail = `From ${'a'.repeat(40)} Mon Sep 17 00:00:00 2001\n\n${envelope('*** Delete File: a.txt')}---\n${FIX}`;
  expectFixed(apply(mail), []);
});
