// A check's command is read as a shell reads it, to find the scripts and targets that a patch may not change.
import { expect, test } from 'vitest';
import { findTestEntry } from '../../src/engine/admission/manifests.js';
import { treeOf } from '../diff/support.js';

const base = treeOf({
  'poc.js': '',
  'my poc.js': '',
  drive: '#!/bin/sh\n',
  'package.json': JSON.stringify({ scripts: { test: 'node "my poc.js"' } }),
});

test.each([
  ['node "my poc.js"', 'my poc.js'],
  ['node my\\ poc.js', 'my poc.js'],
  ['npm test', 'my poc.js'],
  ['SCRIPT=poc.js; node $SCRIPT', 'poc.js'],
  ['LANG=C "./drive"', 'drive'],
  ['node -e "require(\\"./poc.js\\")"', 'poc.js'],
  ['node poc.js "unclosed', 'poc.js'],
  ['true\n) fi\nnode poc.js', 'poc.js'],
  [`${'$('.repeat(5000)}node poc.js${')'.repeat(5000)}`, 'poc.js'],
])('a script is found however the command spells it (%#)', (command, script) => {
  expect(findTestEntry([command], base).scripts).toContain(script);
});

test('a program that a command starts after another may be the code under test', () => {
  expect(findTestEntry(['echo input | ./drive'], base).scripts).toEqual([]);
});

test.each([
  ['make "check-all"', ['check-all']],
  ['sh -c "make check-all"', ['check-all']],
  ['timeout 5 /usr/bin/make 2>&1 -C tests check-all', ['check-all']],
  ["make NOTE='no regress here' all", []],
  ['make check-all "unclosed', ['check-all']],
])('`%s` names the test targets %j', (command, targets) => {
  expect(findTestEntry([command], base).targets).toEqual(['check', 'test', ...targets]);
});
