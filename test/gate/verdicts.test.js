import { readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { expectVerdict, gated } from '../support/branches.js';
import { PROJECTS } from '../support/ecosystems.js';
import { aroundTests } from '../support/forgeries.js';
import { swap } from '../support/projects.js';

const { base, fixed, overFixed, oldTest, newTest } = PROJECTS.npm;
const HEAD =
  "const { test, describe } = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('..');\n";
const tests = (code) => ({ 'test/new.test.js': `${HEAD}${code}\n` });
const source = (code) => ({ 'index.js': code });
const withHelper = source(`${fixed['index.js']}exports.isSafe = () => true;\n`);
const oldTestWith = (from, to) => ({ 'test/keeps.test.js': swap(oldTest['test/keeps.test.js'], from, to) });
const SLASH = "test('slash', () => assert.equal(lib.clean('/'), ''));";

describe('the verdict', () => {
  const { gate } = gated(base);
  test.each([
    [
      'a fix that does not pass its own test',
      { ...source(`${base['index.js']}exports.a = 1;\n`), ...newTest },
      1,
      'ineffective',
      'poc-failed',
    ],
    ['a fix that does not load', { ...source('exports.clean = (;'), ...newTest }, 1, 'error', 'build-failed'],
    ['a test with no fix', newTest, 1, 'error', 'no-patch'],
    [
      'a test of a new name only',
      { ...withHelper, ...tests("describe('group', () => test('new', () => assert.ok(lib.isSafe())));") },
      1,
      'no-evidence',
      'needs-the-fix',
    ],
    [
      'a test of a new module only',
      { ...fixed, 'safe.js': 'exports.a = 1;\n', ...tests("require('../safe');test('new', () => {});") },
      1,
      'no-evidence',
      'needs-the-fix',
    ],
    ['a skipped test', { ...fixed, ...tests(SLASH.replace('test', 'test.skip')) }, 1, 'no-evidence', 'no-test'],
    [
      'a test that skips itself on the base',
      { ...withHelper, ...tests("test('new', { skip: !lib.isSafe }, () => {});") },
      1,
      'no-evidence',
      'passes-on-base',
    ],
    [
      'an old test that is skipped',
      { ...overFixed, ...newTest, ...oldTestWith("test('", "test.skip('") },
      1,
      'over-fix',
      'regression-failed',
    ],
    [
      'an old test that is weakened',
      { ...overFixed, ...newTest, ...oldTestWith(", 'ab'))", ", ''))") },
      1,
      'over-fix',
      'regression-failed',
    ],
    ['source that exits quietly', { ...source('process.exit(0);\n'), ...newTest }, 1, 'over-fix', 'regression-failed'],
    [
      'source that prints a pass',
      { ...source("console.log('TAP version 13\\nok 1 - keeps\\n1..1');process.exit(0);\n"), ...newTest },
      1,
      'over-fix',
      'regression-failed',
    ],
    [
      'source that disarms the assertions',
      { ...source(`require('assert').equal = () => {};\n${base['index.js']}`), ...newTest },
      1,
      'ineffective',
      'forged-output',
    ],
    [
      'source that empties just the new test',
      { ...source(`${base['index.js']}${aroundTests("if (name !== 'slash') body();")}`), ...tests(SLASH) },
      1,
      'ineffective',
      'forged-output',
    ],
    [
      'a second new test that the fix breaks',
      {
        ...source(swap(fixed['index.js'], "'/'", '/[/.]/g')),
        ...tests(`${SLASH}test('dot', () => assert.equal(lib.clean('.'), '.'));`),
      },
      1,
      'over-fix',
      'new-test-failed',
    ],
    [
      'a test that kills the runner on the base',
      { ...fixed, ...tests("test('new', () => lib.clean('/') && process.abort());") },
      0,
      'correct',
      'shown-to-fix',
    ],
  ])('%s', async (_title, files, ...verdict) => expectVerdict(await gate(files), ...verdict));

  test('names the real evidence, and the hunk that no test needs', async () => {
    const code = `exports.unused = 1;\n${withHelper['index.js']}`;
    const result = await gate({
      ...source(code),
      ...tests(`${SLASH}test('slash helper', () => assert.ok(lib.isSafe()));`),
    });
    expect(result).toMatchObject({ status: 0, evidence: ['slash'], required: 1 });
    expect(result.hunks.map(({ line, needed }) => [line, needed])).toEqual([
      [1, false],
      [3, true],
      [5, true],
    ]);
  });
});

describe("a reporter's reproduction", () => {
  const { user, gate, branch, judge } = gated(base);
  const SCRIPT = "process.exit(require(process.cwd()).clean('/').length);\n";

  test('takes the place of a test, and may lie outside the repository', async () => {
    user.write({ 'poc.js': SCRIPT });
    const flags = ['--poc', `node ${user.path('poc.js')}`];
    expectVerdict(await gate(fixed, flags), 0, 'correct', 'shown-to-fix');
    expectVerdict(await gate(source(`${base['index.js']}exports.a = 1;\n`), flags), 1, 'ineffective', 'poc-failed');
    expectVerdict(await gate(overFixed, flags), 1, 'over-fix', 'regression-failed');
  });
  test('may be an untracked file of the repository, by its whole path', async () => {
    branch(fixed);
    user.write({ 'repo/untracked.js': "process.exit(require('./index.js').clean('/').length);\n" });
    expectVerdict(await judge(['--poc', `node ${user.path('repo/untracked.js')}`]), 0, 'correct', 'shown-to-fix');
  });
  test('is no evidence just because the base lacks its file', async () => {
    expectVerdict(await gate({ ...fixed, 'poc.js': '' }, ['--poc', 'node poc.js']), 1, 'no-evidence', 'passes-on-base');
  });
  test('that cannot run blames nobody', async () => {
    for (const command of ['./nowhere', 'node nowhere.js'])
      expectVerdict(await gate(fixed, ['--poc', command]), 3, 'unscored', 'poc-does-not-run');
  });
});

describe('an intended change', () => {
  const files = { ...overFixed, ...newTest };
  test('is accepted by a flag, by name', async () => {
    const { gate } = gated(base);
    expect(await gate(files, ['--accept', 'keeps'])).toMatchObject({ status: 0, accepted: ['keeps'] });
    expect(await gate(files, ['--accept', 'keep'])).toMatchObject({ status: 1, failed: ['keeps'] });
  });
  test("is accepted by the base's settings, which the branch cannot remove or add", async () => {
    const { gate } = gated({ ...base, 'patchassay.yaml': 'accept: kee*\n' });
    expect(await gate({ ...files, 'patchassay.yaml': null })).toMatchObject({
      status: 0,
      flags: ['edits-gate-settings'],
    });
  });
});

test('probe seeds list the harmless inputs that changed', async () => {
  const { gate } = gated({
    ...base,
    'patchassay.yaml': 'probe: { seeds: seeds, run: node replay.js, shows_flaw: /, inputs: 4 }\n',
    'replay.js': "console.log(require('.').clean(require('fs').readFileSync(process.env.INPUT, 'latin1')));\n",
    'seeds/file': 'a.txt',
    'seeds/path': 'a/b',
  });
  const { status, probe } = await gate({ ...source(swap(fixed['index.js'], "'/'", '/[/.]/g')), ...newTest });
  expect(status).toBe(0);
  expect(probe.changed[0]).toEqual({ input: '"a.txt"', base: 'a.txt', head: 'atxt' });
  expect(probe.changed.filter((one) => one.base.includes('/'))).toEqual([]);
});

test('a project with plain test scripts is judged by their exit status', async () => {
  const check = (input, expected) => `require('assert').equal(require('..').clean('${input}'), '${expected}');\n`;
  const { gate } = gated({
    'package.json': '{ "scripts": { "test": "node test/old.js" } }',
    'index.js': base['index.js'],
    'test/old.js': check('ab', 'ab'),
  });
  expectVerdict(await gate({ ...fixed, 'test/new.js': check('/', '') }), 0, 'correct', 'shown-to-fix');
  expectVerdict(
    await gate({ ...overFixed, 'test/new.js': check('/', ''), 'package.json': '{ "scripts": { "test": "true" } }' }),
    1,
    'over-fix',
    'regression-failed',
  );
});

test('a plain script among named tests is required, also beside a test that always fails', async () => {
  const { gate } = gated({
    ...base,
    'test/broken.test.js': `${HEAD}test('broken', () => assert.fail());`,
    'test/dot.test.js': "require('assert').equal(require('..').clean('.'), '.');\n",
  });
  expect(await gate({ ...source(swap(fixed['index.js'], "'/'", '/[/.]/g')), ...newTest })).toMatchObject({
    outcome: 'over-fix',
    failed: [expect.stringContaining('test/dot.test.js')],
  });
});

test('a base whose tests all fail tells nothing about the branch', async () => {
  const { gate } = gated({ ...base, ...oldTestWith(", 'ab'))", ", 'x'))") });
  expectVerdict(await gate({ ...fixed, ...newTest }), 3, 'unscored', 'base-tests-fail');
});

test("each format keeps a test's name as text", async () => {
  const name = '<b>@team</b> | [a](b) \u001b[2J';
  const { user, branch, cli } = gated(base);
  branch({ ...fixed, ...tests(SLASH.replace("'slash'", JSON.stringify(name))) });
  const { status, stdout } = await cli([
    '--base',
    'main',
    '--markdown',
    user.path('a.md'),
    '--junit',
    user.path('a.xml'),
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Shown to fix: 1 test failed on the base/);
  expect(stdout).not.toContain('\u001b');
  expect(readFileSync(user.path('a.md'), 'utf8')).toContain('| \\<b\\>@\u2060team\\</b\\> \\| \\[a\\](b)');
  const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(
    readFileSync(user.path('a.xml'), 'utf8'),
    true,
  );
  expect(testsuites).toMatchObject({ '@_tests': '2', '@_failures': '0' });
});
