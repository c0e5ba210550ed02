// What the gate tells a maintainer, while it works and when a branch is not simply right or wrong.
import { readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectVerdict, gated } from '../support/branches.js';
import { under } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { swap } from '../support/projects.js';
import { provider } from '../support/providers.js';

const { base: project, fixed, overFixed, oldTest, newTest } = PROJECTS.npm;
const base = { ...project, 'patchassay.yaml': 'repeats: 1\n' };
const HEAD =
  "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('..');\n";
const tests = (code) => ({ 'test/new.test.js': `${HEAD}${code}\n` });
const source = (code) => ({ 'index.js': code });
const { gate, branch, cli } = gated(base);

test('each phase and its time go to standard error, and the verdict comes before the hunks', async () => {
  const { stderr } = await gate({ ...fixed, ...newTest });
  expect(stderr).toMatch(/^Building the base.*\n {2}ended after [\d.]+ s\n[\s\S]*^Shown to fix.*\nLooking for hunks/m);
});

test("a second run on the same base does not run the base's controls again", async () => {
  const { user, gate: gateFresh } = gated(base);
  const written = () =>
    readdirSync(user.path('cache/controls')).map(
      (name) => statSync(user.path('cache/controls', name, 'controls.json')).mtimeMs,
    );
  await gateFresh(fixed);
  const first = written();
  expect(await gateFresh({ ...overFixed, ...newTest })).toMatchObject({ failed: ['keeps'] });
  expect([first.length, written()]).toEqual([1, first]);
});

test('a deadline names the phase that it ends, and blames nobody', async () => {
  const result = await gate({ ...fixed, ...tests("test('slow', () => { for (;;); });") }, ['--deadline', '12']);
  expectVerdict(result, 3, 'unscored', 'deadline');
  expect(result.detail).toMatch(/^the deadline of 12 s passed while (running|building) /);
});

test('a flaw that is a hang is shown by the new test alone', async () => {
  const hanging = source("exports.clean = (name) => {\n  while (name === '/');\n  return name;\n};\n");
  const both = {
    'test/keeps.test.js': `${oldTest['test/keeps.test.js']}test('slash', () => require('..').clean('/'));\n`,
  };
  expect(await gated({ ...base, ...hanging }).gate({ ...fixed, ...both })).toMatchObject({
    status: 0,
    evidence: ['slash'],
  });
});

describe('a fix that changes what an old test expects', () => {
  const rewritten = (from, to) => ({ 'test/keeps.test.js': swap(oldTest['test/keeps.test.js'], from, to) });

  test('gets both sides, and the option that accepts it', async () => {
    branch({ ...overFixed, ...rewritten(", 'ab'))", ", ''))") });
    const { status, stdout } = await cli(['--base', 'main']);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^Over-fix: the fix changes what 1 of the base's tests expects/);
    expect(stdout).toMatch(/^ {2}-.*'ab'\)\);\n {2}\+.*''\)\);[\s\S]*^ {2}--accept keeps$/m);
    expect((await cli(['--base', 'main', '--accept', 'keeps'])).status).toBe(0);
  });

  test('is not one that skips that test', async () => {
    const result = await gate({ ...overFixed, ...newTest, ...rewritten("test('", "test.skip('") });
    expect([result.outcome, result.changedExpectations]).toEqual(['over-fix', undefined]);
  });

  test('is not one that still fails that test, under a title that varies', async () => {
    const timed = rewritten("'keeps'", "'keeps, in ' + process.hrtime()[1] + ' ms'");
    const edited = { 'test/keeps.test.js': swap(timed['test/keeps.test.js'], "'keeps, in '", '"keeps, in "') };
    const result = await gated({ ...base, ...timed }).gate({ ...overFixed, ...newTest, ...edited });
    expect([result.outcome, result.changedExpectations]).toEqual(['over-fix', undefined]);
  });
});

describe('a test that needs a name which the fix adds', () => {
  const guard = "exports.strip = function (name) {\n  if (name === '/') return '';\n  return name;\n};\n";
  const ofGuard = tests("test('strip', () => assert.equal(lib.strip('/'), ''));");

  test('is weaker evidence when it fails without the guard', async () => {
    const result = await gate({
      ...source(swap(base['index.js'], 'return name', 'return exports.strip(name)') + guard),
      ...ofGuard,
    });
    expectVerdict(result, 0, 'correct', 'shown-by-undoing');
    expect(result).toMatchObject({ flags: ['weaker-evidence'], detail: expect.stringMatching(/weaker.*index\.js:5/) });
  });

  test('is none when the old code never calls the guard', async () => {
    const result = await gate({
      ...source(swap(base['index.js'], 'return name', 'return String(name)') + guard),
      ...ofGuard,
    });
    expectVerdict(result, 1, 'no-evidence', 'needs-the-fix');
  });
});

describe('a fix with no test', () => {
  test('breaks nothing, which is never called correct', async () => {
    expectVerdict(await gate(fixed, ['--breaks-nothing']), 0, 'no-regression', 'breaks-nothing');
    expectVerdict(await gate(overFixed, ['--breaks-nothing']), 1, 'over-fix', 'regression-failed');
  });

  const draft = (path, input, expected) =>
    JSON.stringify({
      path,
      content: `${HEAD}test('drafted', () => assert.equal(lib.clean('${input}'), '${expected}'));\n`,
    });
  const withDrafts = async (...drafts) => {
    const model = await provider('compatible', () => drafts.shift());
    return gate(fixed, model.flags);
  };

  test("passes by a model's test that fails on the base", async () => {
    const result = await withDrafts(draft('test/a.test.js', 'a', 'a'), draft('test/a.test.js', '/', ''));
    expectVerdict(result, 0, 'correct', 'shown-to-fix');
    expect(result).toMatchObject({
      flags: ['model-written-test'],
      draftedTest: { content: expect.stringContaining("'/'") },
    });
  });

  test('is neither passed nor blamed for drafts that fail on it, or that replace a file', async () => {
    const result = await withDrafts(
      draft('test/a.test.js', '/', 'x'),
      draft('test/keeps.test.js', '/', ''),
      draft('index.js', '/', ''),
    );
    expectVerdict(result, 1, 'no-evidence', 'no-test');
  });
});

describe('a workspace', () => {
  const member = (name, files) =>
    under(`packages/${name}`, { ...files, 'package.json': swap(project['package.json'], '"clean"', `"${name}"`) });
  const user = { 'test/uses.test.js': swap(oldTest['test/keeps.test.js'], "'..'", "'one'") };
  const { branch: inWorkspace, judge } = gated({
    'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'shared.js': '',
    ...member('one', {
      'index.js': project['index.js'],
      'test/shared.test.js': `${HEAD}test('shared', () => void require('../../../shared.js'));`,
    }),
    ...member('two', user),
  });

  test("has each member's tests run, against the branch's version of the others", async () => {
    inWorkspace(under('packages/one', { ...overFixed, ...newTest }));
    expect(await judge()).toMatchObject({ outcome: 'over-fix', failed: ['packages/two test > keeps'] });
  });

  test('is whole in the sandbox when one member is gated, and a pass says what was not run', async () => {
    inWorkspace(under('packages/one', { ...fixed, ...newTest }));
    const result = await judge([], 'packages/one');
    expect(result).toMatchObject({
      status: 0,
      required: 1,
      detail: expect.stringMatching(/Not run.*packages\/two\/test$/),
    });
  });
});
