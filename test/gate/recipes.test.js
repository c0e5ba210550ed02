import { expect, test } from 'vitest';
import { detectTestPlan } from '../../src/languages/test-runners.js';
import { treeOf } from '../diff/support.js';

test('every file that is named or started as a test runs, and the other scripts are listed', () => {
  const run = ['test/plain.test.js', 'test/alias.spec.js', 'lib/helpers/a.test.js', 'test/legacy.js'];
  const tree = treeOf({
    'package.json': '{ "scripts": { "test": "node --test && node ./test/legacy.js" } }',
    'test/usual.js': "require('node:test').test('a', () => {});",
    ...Object.fromEntries([...run, 'test/common.js'].map((path) => [path, 'assert(true);'])),
  });
  const recipe = detectTestPlan('javascript', { tree, dir: '.' });
  expect(recipe.test([], tree).match(/[\w./]+\.js/g)).toEqual(['test/usual.js', ...run]);
  expect(recipe.skipped(tree)).toEqual(['test/common.js']);
});

test.each([
  ['node --test test/', ['scripts/load-test.js']],
  ['node --test', []],
])('under `%s`, these are listed and not run: %j', (command, skipped) => {
  const tree = treeOf({
    'package.json': JSON.stringify({ scripts: { test: command } }),
    'test/usual.js': "require('node:test').test('a', () => {});",
    ...{ 'test/a-test.js': 'assert(true);', 'scripts/load-test.js': 'for (;;);' },
  });
  expect(detectTestPlan('javascript', { tree, dir: '.' }).skipped(tree)).toEqual(skipped);
});
