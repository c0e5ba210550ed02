import { describe, expect, test } from 'vitest';
import { apply, BAD, edit, expectApplied, expectRefused, FIX, fence, GOOD, lines, textsOf } from './support.js';

const REPAIRS = ['converted-search-replace', 'extracted-from-reply'];
const block = (search, replace) => lines('<<<<<<< SEARCH', ...search, '=======', ...replace, '>>>>>>> REPLACE');
const named = (path, search, replace) => `${path}\n${fence(block(search, replace))}`;
const BLOCK = block(['bad'], ['good']);
const TWINS = { 'src/a_b.txt': BAD, 'b.txt': BAD };

describe('naming the file', () => {
  test.each([
    `src/a_b.txt\n${BLOCK}`,
    `**src/a\\_b.txt**\n\n${fence(BLOCK)}`,
    `### File: \`src/a_b.txt\`\n${fence(BLOCK)}`,
    `1. src/a_b.txt:\n${fence(BLOCK)}`,
    `\`\`\`text:src/a_b.txt\n${BLOCK}\`\`\`\n`,
    `\`\`\`src/a_b.txt\n${BLOCK}\`\`\`\n`,
    `\`\`\`text title="src/a_b.txt"\n${BLOCK}\`\`\`\n`,
    `src/a_b.txt\n\`\`\`\njavascript\n${BLOCK}\`\`\`\n`,
    `src/a_b.txt\nThis checks the input.\n${BLOCK}`,
    fence(`// src/a_b.txt\n${BLOCK}`),
    `<edit path="src/a_b.txt">\n${BLOCK}</edit>`,
    `<patch>src/a_b.txt\n${BLOCK.trimEnd()}</patch>`,
    `--- a/src/a_b.txt\n+++ b/src/a_b.txt\n${BLOCK}`,
    `In \`src/a_b.txt\`, make this change:\n${fence(BLOCK)}`,
    `/testbed/src/a_b.txt\n${BLOCK}`,
    `- Edit it:\n\n${named('src/a_b.txt', ['bad'], ['good']).replace(/^(?=.)/gm, '  ')}`,
    BLOCK.replace('SEARCH', 'SEARCH src/a_b.txt'),
  ])('%j', (text) => expect(textsOf(apply(text, TWINS))).toEqual({ 'src/a_b.txt': GOOD }));

  test('a block without a name continues the file before it, and may change what that block wrote', () => {
    const text = `${named('b.txt', ['bad'], ['fair'])}Then:\n${fence(block(['fair'], ['good']))}`;
    expectApplied(apply(text, TWINS), { 'b.txt': GOOD }, REPAIRS);
  });

  test('with no name at all, only one file may have the lines', () => {
    expect(textsOf(apply(BLOCK, { 'a.txt': BAD, 'b.txt': GOOD }))).toEqual({ 'a.txt': GOOD });
    expectRefused(apply(BLOCK, TWINS), 'not-a-patch', 'names no file, and could mean');
    expectRefused(apply(BLOCK, { 'b.txt': GOOD }), 'not-a-patch', 'names no file');
  });

  test('a named file is never swapped for another that has the lines', () => {
    expectRefused(apply(`missing.txt\n${BLOCK}`), 'does-not-apply', 'no such file');
    expectRefused(apply(`../a.txt\n${BLOCK}`), 'leaves-tree');
    const inTests = (path) => path.startsWith('test/');
    expectRefused(apply(`test/a.txt\n${BLOCK}`, undefined, inTests), 'no-patch');
    expectRefused(apply(`And in test/a.txt too:\n${BLOCK}`, undefined, inTests), 'no-patch');
  });
});

describe('matching', () => {
  const change = (before, search, replace) => apply(named('a.txt', search, replace), { 'a.txt': before });

  test('lines that occur twice are refused, unless a line number tells them apart', () => {
    expectRefused(change('x\ny\nx\n', ['x'], ['z']), 'does-not-apply', 'ambiguous.*lines 1, 3');
    expect(textsOf(change('x\ny\nx\n', [':start_line:3', '-------', 'x'], ['z']))).toEqual({ 'a.txt': 'x\ny\nz\n' });
  });

  test('indentation that all lines lack is restored', () => {
    const result = change('def f():\n    go()\n', ['go()'], ['if ok:', '    go()']);
    expectApplied(result, { 'a.txt': 'def f():\n    if ok:\n        go()\n' }, [...REPAIRS, 'restored-indentation']);
    expectRefused(change('  go()\n    go()\n', ['go()'], ['stop()']), 'does-not-apply', 'ambiguous');
  });

  test('whole words within one line match', () => {
    const result = change('if (n > max) fail();\n', ['n > max'], ['n >= max']);
    expectApplied(result, { 'a.txt': 'if (n >= max) fail();\n' }, [...REPAIRS, 'matched-part-of-line']);
    expectRefused(change('if (len > max) fail();\n', ['n > max'], ['n >= max']), 'does-not-apply');
    expectRefused(change('f(n) + f(n)\n', ['f(n)'], ['g(n)']), 'does-not-apply', 'ambiguous');
  });

  test("a file's line endings stay", () => {
    expect(textsOf(change('a\r\nb\r\n', ['a'], ['a', 'c']))).toEqual({ 'a.txt': 'a\r\nc\r\nb\r\n' });
  });

  test("a heading's underline is not the divider", () => {
    const result = change('Changes\n=======\nold\n', ['Changes', '======='], ['Changes', '=======', 'new']);
    expect(textsOf(result)).toEqual({ 'a.txt': 'Changes\n=======\nnew\nold\n' });
  });

  test('an empty SEARCH makes or fills a file, and is ambiguous for one with content', () => {
    expect(textsOf(apply(named('Makefile', [], ['all:'])))).toEqual({ Makefile: 'all:\n' });
    expect(textsOf(change('', [], ['x']))).toEqual({ 'a.txt': 'x\n' });
    expectRefused(change(BAD, [], ['x']), 'does-not-apply', 'ambiguous');
  });
});

describe('replies', () => {
  test('a block is a draft if a later one has the same SEARCH, or a diff changes its file', () => {
    const draft = named('a.txt', ['bad'], ['draft', 'bad']);
    expect(textsOf(apply(`${draft}Better:\n${named('a.txt', ['bad'], ['good'])}`))).toEqual({ 'a.txt': GOOD });
    expect(textsOf(apply(draft + fence(FIX)))).toEqual({ 'a.txt': GOOD });
  });

  test('a diff and a block for different files are combined', () => {
    expect(textsOf(apply(`${FIX}b.txt\n${BLOCK}`, { 'a.txt': BAD, 'b.txt': BAD }))).toEqual({
      'a.txt': GOOD,
      'b.txt': GOOD,
    });
  });

  test('blocks in the reasoning are drafts', () => {
    const text = `<think>\n${named('a.txt', ['one'], ['draft'])}</think>\na.txt\n${BLOCK}`;
    expect(textsOf(apply(text))).toEqual({ 'a.txt': GOOD });
  });

  test.each([
    ['<<<<<<< SEARCH\none\n=======\ntwo\n', 'cut off'],
    ['<<<<<<< SEARCH\none\n>>>>>>> REPLACE\n', 'no "======="'],
    ['SEARCH\none\n=======\ntwo\n>>>>>>> REPLACE\n', 'follows no SEARCH'],
  ])('a broken block refuses the whole patch: %j', (broken, detail) => {
    expectRefused(apply(`a.txt\n${BLOCK}${broken}`), 'not-a-patch', detail);
  });

  test("markers in a diff's lines are content", () => {
    const context = BLOCK.trimEnd().split('\n');
    const patch = edit(
      'a.txt',
      '@@ -1,6 +1,6 @@',
      ...context.map((text) => ` ${text}`),
      '------- SEARCH',
      '+++++++ REPLACE',
    );
    expectApplied(apply(patch, { 'a.txt': `${BLOCK}------ SEARCH\n` }), { 'a.txt': `${BLOCK}++++++ REPLACE\n` }, []);
  });
});
