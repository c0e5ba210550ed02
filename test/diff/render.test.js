import { expect, test } from 'vitest';
import { changedLines, renderDiff } from '../../src/lib/diff/index.js';
import { apply, FIX } from './support.js';

const file = (text) => ({ mode: 'file', content: Buffer.from(text) });

test('a change is rendered as git would', () => {
  expect(renderDiff(apply(FIX).changes)).toBe(`diff --git a/a.txt b/a.txt\n${FIX}`);
});

test('a binary file is a stub', () => {
  expect(renderDiff([{ path: 'x', before: null, after: file('\0') }])).toBe(
    'diff --git a/x b/x\nnew file mode 100644\nBinary files /dev/null and b/x differ\n',
  );
});

test('changed lines are counted, not aligned', () => {
  const change = { path: 'x', before: file('a\r\nb\r\nb\r\nc'), after: file('c\nb\na\né\né\n') };
  expect(changedLines(change)).toEqual({ added: ['é', 'é'], removed: ['b'] });
  expect(changedLines({ ...change, after: null }).removed).toHaveLength(4);
});
