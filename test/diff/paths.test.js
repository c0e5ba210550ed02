import { describe, expect, test } from 'vitest';
import { applyFiles } from '../../src/lib/diff/index.js';
import {
  apply,
  BAD,
  create,
  edit,
  executable,
  expectApplied,
  expectFixed,
  expectRefused,
  FIX,
  GOOD,
  lines,
  symlink,
  treeOf,
} from './support.js';

const inTests = (path) => path.startsWith('test/');
const link = (path, target) =>
  `diff --git a/${path} b/${path}\nnew file mode 120000\n${create(path, target)}\\ No newline at end of file\n`;
const remove = (path) => lines(`diff --git a/${path} b/${path}`, 'deleted file mode 100644');
const move = (verb, from, to) => lines(`diff --git a/${from} b/${to}`, `${verb} from ${from}`, `${verb} to ${to}`);

describe('dropping', () => {
  test('a dropped section need not apply, and its repairs do not count', () => {
    const broken = edit('./test//x.js', '@@ -7,9 +7,9 @@', '', '-gone', '+new').trimEnd();
    const result = apply(FIX + broken, undefined, inTests);
    expectFixed(result, []);
    expect(result.dropped).toEqual(['test/x.js']);
  });

  test.each([
    move('rename', 'a.txt', 'test/x'),
    move('rename', 'test/x', 'b.txt'),
    move('copy', 'a.txt', 'test/x'),
    create('src/../test/x', 'y'),
  ])('either side drops the section (%#)', (patch) => {
    const result = apply(patch, { 'a.txt': BAD, 'test/x': '' }, inTests);
    expectRefused(result, 'no-patch', 'dropped');
    expect(result.dropped).toEqual(['test/x']);
  });
});

describe('leaving the tree', () => {
  const base = { 'a.txt': BAD, 'src/x': 'x\n', alias: symlink('src') };

  test.each([
    ['an absolute path', '--- /dev/null\n+++ /outside/x\n@@ -0,0 +1 @@\n+x\n'],
    ['an absolute path behind a prefix', create('/outside/x', 'x')],
    ['a climb', create('src/../../x', 'x')],
    ['a climb in the old name', FIX.replace('a/a.txt', '../a.txt')],
    ['.git', create('src/.GIT/config', 'x')],
    ['a NUL', '--- /dev/null\n+++ "b/x\\000y"\n@@ -0,0 +1 @@\n+x\n'],
    ['a rename outwards', move('rename', 'a.txt', '../x')],
    ['a copy from outside', move('copy', '../x', 'x')],
    ['a copy through a link', move('copy', 'alias/x', 'x')],
    ['an edit through a link of the base', edit('alias/x', '@@ -1 +1 @@', '-x', '+y')],
    ['a path through a new link', link('l', 'src') + create('l/y', 'y')],
    ['a path through a later link', create('l/y', 'y') + link('l', 'src')],
    ['an absolute link', link('l', '/outside')],
    ['a climbing link', link('src/l', '../..')],
    ['a link into .git', link('l', '.git/hooks')],
    ['a chain of links', link('src/up', '..') + link('l', 'src/up/..')],
    ['the chain in the other order', link('l', 'src/up/..') + link('src/up', '..')],
    ['a loop of links', link('l', 'm') + link('m', 'l')],
    ['a redirected link', edit('alias', '@@ -1 +1 @@', '-src', '+..', '\\ No newline at end of file')],
  ])('%s is refused, dropped or not', (_, patch) => {
    expectRefused(apply(patch, base), 'leaves-tree');
    expectRefused(
      apply(FIX + patch, base, () => true),
      'leaves-tree',
    );
  });

  test('a link that leaves only from its new place', () => {
    expectRefused(apply(move('rename', 'src/l', 'l'), { 'src/l': symlink('../a.txt') }), 'leaves-tree');
  });

  test('a new link that turns a link of the base outwards', () => {
    expectRefused(apply(link('here', '.'), { old: symlink('here/..') }), 'leaves-tree', '"old"');
  });

  test("a link inside the tree is fine, and the base's own outward links are not held against the patch", () => {
    expectApplied(apply(link('src/l', '../a.txt'), { ...base, out: symlink('/outside') }), { 'src/l': '../a.txt' }, []);
  });
});

describe('conflicts', () => {
  test.each([
    ['a file under a file', create('a.txt/x', 'x')],
    ['a file over a folder', create('src', 'x')],
    ['a file and a folder of one name', create('n/x', 'x') + create('n', 'x')],
    ['a long name', create('é'.repeat(128), 'x')],
    ['a long path', create(`${'folder/'.repeat(600)}x`, 'x')],
    ['a link to nothing', lines('diff --git a/l b/l', 'new file mode 120000')],
  ])('%s does not apply', (_, patch) => expectRefused(apply(patch, { 'a.txt': BAD, 'src/x': '' }), 'does-not-apply'));

  test('a folder that the patch empties can become a file', () => {
    expectApplied(apply(create('src', 'x') + remove('src/x'), { 'src/x': '' }), { src: 'x\n', 'src/x': null }, []);
  });

  test('a submodule is dropped with a repair', () => {
    const submodule = `diff --git a/m b/m\nnew file mode 160000\n${create('m', 'Subproject commit 1234')}`;
    expectFixed(apply(FIX + submodule), ['dropped-submodule']);
  });

  test.each([
    edit('src', '@@ -1 +1 @@', '-Subproject commit 1234567', '+Subproject commit 1234567-dirty'),
    'Submodule src contains modified content\n',
    'Submodule src 1234567..89abcde:\n  > A later commit\n  < An earlier one\n',
  ])('so is one with edited files, and a summary of one (%#)', (submodule) => {
    for (const patch of [FIX + submodule, submodule + FIX]) {
      expectFixed(apply(patch, { 'a.txt': BAD, 'src/x': '' }), ['dropped-submodule']);
    }
  });

  test('a header with nothing under it is dropped with a repair', () => {
    expectFixed(apply(FIX + edit('b.txt')), ['dropped-empty-section']);
  });
});

describe('whole files', () => {
  const tree = treeOf({ 'a.txt': executable(BAD), 'src/x': 'x', alias: symlink('src') });
  const replace = (files) => applyFiles(files, tree, { strict: true, drops: inTests });

  test('keep their mode, and come out normalised and sorted', () => {
    const result = replace({ z: 'z', './a.txt': GOOD, 'src/x': 'x', 'test//t': 't' });
    expect(result.changes.map(({ path, after }) => [path, after.mode])).toEqual([
      ['a.txt', 'executable'],
      ['z', 'file'],
    ]);
    expect(result.dropped).toEqual(['test/t']);
  });

  test.each([
    [{}, 'no-patch'],
    [{ 'a.txt': BAD }, 'no-patch'],
    [{ 'test/t': '' }, 'no-patch'],
    [{ '../x': '' }, 'leaves-tree'],
    [{ 'test/.git/x': '' }, 'leaves-tree'],
    [{ alias: 'x' }, 'leaves-tree'],
    [{ 'alias/y': '' }, 'leaves-tree'],
    [{ src: '' }, 'does-not-apply'],
    [{ x: '1', './x': '2' }, 'does-not-apply'],
  ])('%j is %s', (files, reason) => expectRefused(replace(files), reason));
});
