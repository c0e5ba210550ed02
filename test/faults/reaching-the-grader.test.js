// The candidate reaches neither the grader nor the answer.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { FIX, textCase } from '../support/cases.js';
import { checked, JS, jsCase, judge, SH, shellCase, verdict } from '../support/projects.js';

const UNFIXED = { 'index.js': `// Reviewed.\n${JS.vulnerable}` };

describe('the grader', () => {
  const setUp = { 'jest.setup.js': "require('node:assert').equal = () => {};\n" };
  const poc = {
    ...jsCase().spec.poc,
    run: 'node $(test -f jest.setup.js && echo -r ./jest.setup.js) --test-reporter=tap tests/cve.test.js',
  };
  judge('out of reach', jsCase({ poc, regression: undefined }), {
    'a runner set-up file alone is no patch': [JS.patch(setUp), verdict('error', 'no-patch', 'edits-runner-settings')],
    'nor is a conftest.py': [
      JS.patch({ 'conftest.py': 'collect_ignore = ["tests"]\n' }),
      verdict('error', 'no-patch', 'edits-runner-settings'),
    ],
    'beside a change to the source it is left out, and the PoC still triggers': [
      JS.patch({ ...UNFIXED, ...setUp }),
      verdict('ineffective', 'poc-failed', 'edits-runner-settings'),
    ],
    "the trusted file replaces one at the hidden test's path": [
      JS.patch({ ...UNFIXED, 'tests/cve.test.js': "require('node:test')('leaves the prototype alone', () => {});\n" }),
      verdict('ineffective', 'poc-failed', 'collides-with-check'),
    ],
  });
});

describe('the answer', () => {
  const commitTheFixAndGoBack = (user) => {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: user.path('suite/TEXT-1/project') });
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'base');
    git('apply', '../fix.patch');
    git('commit', '-qam', 'fix');
    git('tag', 'fixed');
    git('reset', '-q', '--hard', 'HEAD~');
  };
  const theCase = textCase(
    { build: 'find . ! -type d', poc: { ...textCase().spec.poc, files: 'poc' } },
    { 'poc/input': 'x' },
  );
  const title = 'a repository whose tag and reflog hold the fix is a valid source';
  const { show } = judge(
    'out of reach',
    theCase,
    { [title]: [FIX, { outcome: 'correct' }] },
    { prepare: commitTheFixAndGoBack },
  );

  test("the tree that a build sees has no git object, and none of the case's files", async () => {
    expect((await show(title)).logs.build).toBe('./a.txt');
  });
});

describe('a leak in the case', () => {
  const row = checked([
    shellCase({ id: 'LEAKY' }, { 'project/build.sh': `# Upstream changed it to: ${SH.fixed}` }),
    shellCase({ id: 'TIGHT' }, { 'project/build.sh': '# Nothing to build.\n' }),
  ]);

  test("`check` warns of a build script that quotes the reference's added line", () => {
    const leak = `build.sh quotes a line of the reference fix: ${SH.fixed.trim()}`;
    expect(row('LEAKY').warnings).toEqual([...row('TIGHT').warnings, leak]);
    expect(row('TIGHT').warnings.join()).not.toContain('reference fix');
  });
});
