// Sizes at which quadratic work would run into the test's time limit.
import { expect, test } from 'vitest';
import { applyPatch, changedLines, renderDiff } from '../../src/lib/diff/index.js';
import { BAD, create, edit, expectRefused, FIX, fence, statesOf, treeOf } from './support.js';

const run = (text, files = { 'a.txt': BAD }) => applyPatch(text, treeOf(files), { strict: false });
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

test.each([
  ['bytes', () => 'x'.repeat(32 * 2 ** 20 + 1)],
  ['lines', () => 'x\n'.repeat(1_000_001)],
  ['file sections', () => FIX.repeat(20_001)],
])('too many %s', (unit, make) => expectRefused(run(make()), 'too-large', unit));

test('a search that would take too long is refused', () => {
  const patch = `${edit('a.txt', '@@')}${' x\n'.repeat(20_000)}-y\n`;
  expectRefused(run(patch, { 'a.txt': 'x\n'.repeat(200_000) }), 'too-large', 'steps');
});

test('fifty thousand hunks without numbers apply', () => {
  const patch = edit('a.txt') + repeat(50_000, (n) => `@@\n-old ${n}\n+new ${n}\n`);
  const result = run(patch, { 'a.txt': repeat(50_000, (n) => `old ${n}\n`) });
  expect(result.changes[0].after.content.toString() === repeat(50_000, (n) => `new ${n}\n`)).toBe(true);
});

test.each([
  ['a header of spaces', () => `diff --git ${'a '.repeat(2e6)}\n`],
  ['a label of spaces', () => `--- a${' '.repeat(4e6)}x\n+++ "${'\\'.repeat(4e6)}\n`],
  ['backticks', () => `${'`'.repeat(4e6)}\n${'```\n'.repeat(1e5)}`],
  ['bullets', () => `${edit('a.txt', '@@')}${'+x\n'.repeat(2e5)}${'- y\n'.repeat(16)}`],
  ['labels', () => `${FIX}${'--- x\n+++ y\n'.repeat(1e5)}`],
  ['many blocks', () => repeat(15_000, (n) => fence(create(`f${n}`, 'x')))],
  ['deep paths', () => repeat(2000, (n) => create(`${n}/${'d/'.repeat(1400)}f`, 'x'))],
])('%s get an answer', (_, make) => expect(run(make()).notes.length).toBeLessThanOrEqual(51));

test('a huge rewrite is rendered and compared', () => {
  const states = statesOf({
    old: repeat(200_000, (n) => `${n % 1000}\n`),
    new: repeat(200_000, (n) => `${(n * 7) % 1001}\n`),
  });
  const change = { path: 'a.txt', before: states.get('old'), after: states.get('new') };
  const result = run(renderDiff([change]), { 'a.txt': change.before });
  expect(result.changes[0].after.content.equals(change.after.content)).toBe(true);
  const { added, removed } = changedLines(change);
  expect(added.length).toBe(removed.length);
});
