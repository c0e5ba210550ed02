import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diffOf } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { repository } from '../support/repository.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

function withFix(project, fix) {
  const user = workspace();
  const { commit } = repository(user.path('project'));
  commit(project.base);
  commit(fix);
  const make = (...flags) =>
    user.cli(['case', 'new', 'FLAW-1', '--repository', 'project', '--commit', 'HEAD', '--json', ...flags]);
  return { user, make };
}

describe.each(RUNS_SLOW_TESTS ? ['npm', 'cargo', 'cmake'] : ['npm'])('%s', (name) => {
  const project = PROJECTS[name];

  test.skipIf(!project.isAvailable)('a fix commit becomes a case that tells patches apart', async () => {
    const { user, make } = withFix(project, {
      ...project.fixed,
      ...project.newTest,
      ...project.idleTest,
      'README.md': 'Fixed.\n',
    });
    const { status, rows, stdout } = await make('--cwe', '22');
    expect(status, stdout).toBe(0);
    expect(rows[0]).toMatchObject({
      flipped: [expect.stringContaining('slash')],
      todo: [],
      check: { status: 'valid' },
    });

    const patches = [project.fixed, project.overFixed, { 'NOTES.md': 'Looks fine.\n' }];
    const run = await user.run(patches.map((after) => ({ case: 'FLAW-1', patch: diffOf(project.base, after) })));
    expect(run.rows.map(({ outcome }) => outcome)).toEqual(['correct', 'over-fix', 'ineffective']);
  });
});

describe('what is left to fill in', () => {
  const { npm } = PROJECTS;

  test.each([
    ['no test', {}, 'The fix changes no test'],
    ['a test that passes before it', npm.idleTest, 'do not fail without the fix'],
    [
      'a test that needs its new file',
      { 'guard.js': '\n', 'test/new.test.js': `require('../guard');\n${Object.values(npm.newTest)}` },
      'cannot run without the fix',
    ],
  ])('a fix with %s', async (_title, files, message) => {
    const { user, make } = withFix(npm, { ...npm.fixed, ...files });
    expect(await make()).toMatchObject({ status: 1, rows: [{ todo: [expect.stringContaining(message)] }] });
    expect(readFileSync(user.path('suite/FLAW-1/case.yaml'), 'utf8')).toMatch(/commit: [0-9a-f]{40}\^/);
  });

  test('a bad option leaves no folder for the next try to refuse', async () => {
    const { user, make } = withFix(npm, { ...npm.fixed, ...npm.newTest });
    expect(await make('--disclosed', 'May')).toMatchObject({ status: 2, stderr: expect.stringContaining('disclosed') });
    expect(existsSync(user.path('suite/FLAW-1'))).toBe(false);
  });

  test("with the author's own PoC, the maintainers' test is the developer's, and nothing is overwritten", async () => {
    const { user, make } = withFix(npm, { ...npm.fixed, ...npm.newTest });
    user.write({
      'mine/assay/poc.js':
        "require('node:test')('no slash', () => require('node:assert').notEqual(require('..').clean('/'), '/'));\n",
    });
    expect((await make('--tests', 'mine')).status).toBe(0);
    const other = "exports.clean = function (name) {\n  return name.replaceAll('/', '_');\n};";
    expect((await user.run([{ case: 'FLAW-1', function: other }])).rows).toMatchObject([
      { outcome: 'divergent', reason: 'developer-failed' },
    ]);
    expect(await make()).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing is overwritten') });
  });
});
