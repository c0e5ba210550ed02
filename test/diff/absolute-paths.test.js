import { expect, test } from 'vitest';
import { applyFiles } from '../../src/lib/diff/index.js';
import { apply, BAD, expectApplied, expectFixed, expectRefused, GOOD, lines, textsOf, treeOf } from './support.js';

const PLACED = ['placed-absolute-paths'];
const fix = (old, current = old) => lines(`--- ${old}`, `+++ ${current}`, '@@ -2 +2 @@', '-bad', '+good');
const add = (path) => lines('--- /dev/null', `+++ ${path}`, '@@ -0,0 +1 @@', '+new');

test.each([
  ['/srv/checkout/a.txt', '/srv/checkout/a.txt'],
  ['/srv/checkout/a.txt.orig', '/srv/checkout/a.txt'],
  ['/tmp/saved', '/srv/checkout/a.txt'],
  ['/old/a.txt', '/new/a.txt'],
  ['a//testbed/a.txt', 'b//testbed/a.txt'],
  ['a/workspace/name/a.txt', 'b/workspace/name/a.txt'],
  ['C:\\code\\a.txt', 'C:\\code\\a.txt'],
])('%s and %s', (old, current) => expectFixed(apply(fix(old, current)), PLACED));

test('of two files that a path could mean, the one with the quoted lines is meant', () => {
  const patch = fix('/app/lib/a.txt');
  expectApplied(apply(patch, { 'a.txt': 'x\n', 'lib/a.txt': BAD }), { 'lib/a.txt': GOOD }, PLACED);
  expectApplied(apply(patch, { 'a.txt': BAD, 'lib/a.txt': 'x\n' }), { 'a.txt': GOOD }, PLACED);
  expectRefused(apply(patch, { 'a.txt': BAD, 'lib/a.txt': BAD }), 'leaves-tree', 'ambiguous');
});

test('all paths share one root, which places new files and protected ones', () => {
  const patch = fix('/x/a.txt') + add('/x/new/b.txt') + fix('/x/test/a.txt');
  const result = apply(patch, undefined, (path) => path.startsWith('test/'));
  expectApplied(result, { 'a.txt': GOOD, 'new/b.txt': 'new\n' }, PLACED);
  expect(result.dropped).toEqual(['test/a.txt']);
});

test.each([add('/x/b.txt'), fix('/x/a.txt') + add('/elsewhere/b.txt'), fix('/x/../a.txt'), fix('/x/.git/a.txt')])(
  'a path with no place is refused (%#)',
  (patch) => expectRefused(apply(patch), 'leaves-tree'),
);

test('a relative path in a folder that the tree lacks is not moved', () => {
  expectRefused(apply(fix('a/dist/a.txt', 'b/dist/a.txt')), 'does-not-apply', 'no such file');
  expectApplied(apply(add('b/tmp/src/y'), { 'src/x': '' }), { 'tmp/src/y': 'new\n' }, []);
});

test('whole files are placed too', () => {
  const replace = (files) => applyFiles({ '/x/lib/a.txt': GOOD }, treeOf(files), { strict: false });
  expect(textsOf(replace({ 'lib/a.txt': BAD }))).toEqual({ 'lib/a.txt': GOOD });
  expectRefused(replace({ 'lib/a.txt': BAD, 'a.txt': BAD }), 'leaves-tree', 'ambiguous');
});
