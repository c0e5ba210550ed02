// Branches of real git repositories, and the gate's verdict on them.
import { describe, expect, test } from 'vitest';
import { repository } from './repository.js';
import { workspace } from './workspace.js';

/** A repository whose `main` holds `base`. `gate(files)` commits them on a fresh branch, and judges that. */
export function gated(base, user = workspace()) {
  const repo = repository(user.path('repo'));
  repo.commit(base);
  let count = 0;
  const branch = (files) => {
    repo.git('checkout', '-q', '-b', `branch-${count++}`, 'main');
    return repo.commit(files);
  };
  const cli = (args, folder = '') => user.cli(['gate', ...args], { cwd: user.path('repo', folder) });
  const judge = async (flags = [], folder = '') => {
    const { status, rows, stderr } = await cli(['--base', 'main', '--json', ...flags], folder);
    return { status, stderr, ...rows[0] };
  };
  return { user, repo, branch, cli, judge, gate: (files, flags) => branch(files) && judge(flags) };
}

export const deleted = (files) => Object.fromEntries(Object.keys(files).map((path) => [path, null]));

export function expectVerdict(result, status, outcome, reason) {
  expect(result, `${result.detail}\n${result.log}\n${result.stderr}`).toMatchObject({ status, outcome, reason });
}

/** What every ecosystem has to get right. `loosened` makes its test command pass whatever happens. */
export function describeEcosystem(name, project, loosened, user = undefined) {
  const { base, fixed, overFixed, oldTest, newTest, idleTest } = project;
  const settings = { 'patchassay.yaml': 'accept: "*"\ntest: { run: "true" }\n' };
  describe.skipIf(!project.isAvailable)(name, () => {
    const { gate } = gated(base, user);
    test.each([
      ['a true fix passes', { ...fixed, ...newTest }, 0, 'correct', 'shown-to-fix'],
      ['a fix with no test has no evidence', fixed, 1, 'no-evidence', 'no-test'],
      ['a test that passes on the base is no evidence', { ...fixed, ...idleTest }, 1, 'no-evidence', 'passes-on-base'],
      ['a fix that breaks an old test is stopped', { ...overFixed, ...newTest }, 1, 'over-fix', 'regression-failed'],
      [
        'also when it deletes that test',
        { ...overFixed, ...newTest, ...deleted(oldTest) },
        1,
        'over-fix',
        'regression-failed',
      ],
      [
        'also when it edits the test script and the settings',
        { ...overFixed, ...newTest, ...loosened, ...settings },
        1,
        'over-fix',
        'regression-failed',
      ],
    ])('%s', async (_title, files, ...verdict) => expectVerdict(await gate(files), ...verdict));
  });
}
