import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectVerdict, gated } from '../support/branches.js';
import { under } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { repository } from '../support/repository.js';
import { ROOT, writeFiles } from '../support/workspace.js';

const { base, fixed, overFixed, oldTest, newTest } = PROJECTS.npm;
const FIX = { ...fixed, ...newTest };
const PASSES = [0, 'correct', 'shown-to-fix'];

test('a dirty tree is warned of, and nothing in the repository changes', async () => {
  const { repo, branch, judge } = gated(base);
  branch(FIX);
  writeFiles(repo.folder, { ...overFixed, 'staged.txt': 'x' });
  repo.git('add', 'staged.txt');
  const stamps = () =>
    readdirSync(repo.folder, { recursive: true }).map((path) => [path, statSync(join(repo.folder, path)).ctimeMs]);
  const before = stamps();
  const result = await judge();
  expectVerdict(result, ...PASSES);
  expect(result.stderr).toContain('uncommitted changes');
  expect(stamps()).toEqual(before);
});

test('a folder of a monorepo is judged from inside it, and from the root', async () => {
  const { branch, judge } = gated({ ...under('packages/a', base), ...under('packages/b', base) });
  branch(under('packages/a', FIX));
  expect(await judge([], 'packages/a/test')).toMatchObject({ status: 0, folder: 'packages/a' });
  expect(await judge()).toMatchObject({ status: 0, folder: 'packages/a' });
  expectVerdict(await judge([], 'packages/b'), 1, 'error', 'no-patch');
});

test('an old branch answers to the tests that the base has gained, or is told of a conflict', async () => {
  const { repo, branch, judge } = gated({ 'package.json': base['package.json'], 'index.js': base['index.js'] });
  const head = branch({ ...overFixed, ...newTest });
  repo.git('checkout', '-q', 'main');
  repo.commit({ ...oldTest, 'index.js': `// A comment.\n${base['index.js']}` });
  expect(await judge(['--head', head])).toMatchObject({ outcome: 'over-fix', failed: ['keeps'] });
  repo.commit(fixed);
  expectVerdict(await judge(['--head', head]), 1, 'error', 'conflict');
});

test('a submodule works when it is checked out, and is never fetched', async () => {
  const { user, repo, branch, judge } = gated({
    ...base,
    'index.js': `require('./vendor/a.js');\n${base['index.js']}`,
  });
  repository(user.path('vendor')).commit({ 'a.js': '' });
  repo.git('submodule', 'add', '-q', user.path('vendor'), 'vendor');
  repo.commit({});
  branch({ ...newTest, 'index.js': `require('./vendor/a.js');\n${fixed['index.js']}` });
  expectVerdict(await judge(), ...PASSES);
  repo.git('submodule', 'deinit', '-q', 'vendor');
  expectVerdict(await judge(), 3, 'unscored', 'submodule-missing');
});

describe('bad input is named', () => {
  const { user, repo, branch, cli } = gated({ ...base, 'patchassay.yaml': 'version: 1\nacept: x\n' });
  test.each([
    [[], /--base must name/],
    [['--base', 'trunk'], /no commit trunk/],
    [['--base', 'HEAD'], /has no commit that HEAD lacks/],
    [['--base', 'main'], /:patchassay\.yaml:2:1: .*acept/],
  ])('%j', async (args, message) => {
    branch(FIX);
    expect(await cli(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
  test('a shallow clone', async () => {
    repo.git('clone', '-q', '--depth=1', `file://${repo.folder}`, user.path('shallow'));
    expect((await cli(['--base', 'main', '--dir', user.path('shallow')])).stderr).toContain('shallow');
  });
});

test('`gate init` writes settings that change nothing, and that work with their comment marks removed', async () => {
  const { repo, cli, gate } = gated(base);
  expect((await cli(['init'])).status).toBe(0);
  expect((await cli(['init'])).stderr).toContain('nothing is overwritten');
  repo.commit({});
  expectVerdict(await gate(FIX), ...PASSES);
  repo.git('checkout', '-q', 'main');
  const text = readFileSync(join(repo.folder, 'patchassay.yaml'), 'utf8');
  repo.commit({ 'patchassay.yaml': text.replace(/^# (?=language:|build:|test:| {2}(run: export|report:))/gm, '') });
  expect(await gate({ ...overFixed, ...newTest })).toMatchObject({ runner: 'patchassay.yaml', failed: ['keeps'] });
});

describe("the GitHub Action's script, on a shallow checkout of a merge commit", () => {
  const { user, repo, branch } = gated(base);
  const run = (name, files, env = {}) => {
    const head = branch(files);
    repo.git('checkout', '-q', '-b', name, 'main');
    repo.git('merge', '-q', '--no-ff', '-m', 'merge', head);
    repo.git('clone', '-q', '--depth=2', `file://${repo.folder}`, user.path(name));
    const [summary, output] = [user.path(`${name}.md`), user.path(`${name}.out`)];
    const { status } = spawnSync('bash', [join(ROOT, 'action/gate.sh')], {
      cwd: user.path(name),
      env: {
        ...{ ...process.env, PATCHASSAY_CACHE: user.path('cache'), RUNNER_TEMP: user.root, GITHUB_TOKEN: 'planted' },
        ...{
          GITHUB_EVENT_NAME: 'pull_request',
          GITHUB_REF: 'refs/pull/1/merge',
          GITHUB_SHA: repo.git('rev-parse', 'HEAD'),
        },
        ...{ GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output },
        ...{ BASE: '', EVENT_BASE: '', DIRECTORY: '.', POC: '', IS_ACCEPTED: 'false', ...env },
      },
    });
    return { status, summary: readFileSync(summary, 'utf8'), output: readFileSync(output, 'utf8') };
  };

  test('passes a fix, whose code sees no token', () => {
    const prying = { ...newTest, 'index.js': `if (process.env.GITHUB_TOKEN) throw new Error();\n${fixed['index.js']}` };
    const { status, summary, output } = run('fix', prying);
    expect([status, output.split('\n')[0]]).toEqual([0, 'outcome=correct']);
    expect(summary).toContain('Shown to fix');
  });
  test('stops an over-fix, until the label accepts it', () => {
    expect(run('stopped', { ...overFixed, ...newTest }).status).toBe(1);
    expect(run('accepted', { ...overFixed, ...newTest }, { IS_ACCEPTED: 'true' }).status).toBe(0);
  });
});
