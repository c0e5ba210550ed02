import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLI, ROOT, RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

test.runIf(RUNS_SLOW_TESTS)('the Python package installs by its path, is typed, and works with Inspect', async () => {
  const user = workspace();
  const cwd = join(ROOT, 'clients/python');
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1', PATCHASSAY_COMMAND: `'${process.execPath}' '${CLI}'` };
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd, env }).then(
      ({ stdout }) => stdout,
      (error) => expect.fail(error.stdout + error.stderr),
    );
  const python = user.path('venv/bin/python');
  await run('python3', '-m', 'venv', user.path('venv'));
  await run(python, '-m', 'pip', 'install', '--quiet', '.[inspect,test]');

  expect(await run(python, '-m', 'mypy', '--cache-dir', user.path('mypy'))).toContain('Success');
  expect(await run(python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider')).toMatch(/^\d+ passed/m);
});
