import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIX, textCase } from '../support/cases.js';
import { repository } from '../support/repository.js';
import { jsonLines } from '../support/shared-data.js';
import { ROOT, workspace } from '../support/workspace.js';

/** A copy, because packing may build, and other tests are running this checkout's build. */
function checkout(user) {
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' });
  const clone = repository(user.path('clone'));
  for (const path of listed.split('\0').filter((one) => one && existsSync(join(ROOT, one))))
    cpSync(join(ROOT, path), user.path('clone', path));
  clone.commit({});
  return user.path('clone');
}

const FORMS = {
  'npm pack': (user) => {
    const cwd = checkout(user);
    cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
    execFileSync('npm', ['pack', '--ignore-scripts', '--pack-destination', user.root], { cwd, stdio: 'pipe' });
    return user.path(readdirSync(user.root).find((name) => name.endsWith('.tgz')));
  },
  'a git URL': (user) => `git+file://${checkout(user)}`,
};

test.each(Object.keys(FORMS))('installed from %s, it runs, scores and reports', (form) => {
  const user = workspace();
  const source = FORMS[form](user);
  mkdirSync(user.path('home'));
  const env = { ...process.env, PATCHASSAY_CACHE: user.path('cache') };
  const inHome = (program, ...args) =>
    execFileSync(program, args, { cwd: user.path('home'), env, encoding: 'utf8', stdio: 'pipe' });
  const patchassay = (...args) => inHome('node_modules/.bin/patchassay', ...args);
  user.addCase(textCase());
  const pair = {
    id: 'f',
    language: 'c',
    before: 'int f(int a) { return a; }',
    after: 'int f(int a) { return a & 1; }',
  };
  user.write({
    'home/package.json': '{}',
    'home/p.jsonl': jsonLines([{ case: 'TEXT-1', patch: FIX }]),
    'home/pairs.jsonl': jsonLines([pair]),
    'home/f.jsonl': jsonLines([{ case: 'f', function: pair.after }]),
  });
  inHome('npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);

  expect(JSON.parse(patchassay('run', '../suite', 'p.jsonl', '--json')).outcome).toBe('correct');
  expect(JSON.parse(patchassay('score', 'pairs.jsonl', 'f.jsonl', '--json')).metrics.codebleu).toBe(1);
  patchassay('report', '--html', 'report.html');
  expect(readFileSync(user.path('home/report.html'), 'utf8')).toContain('TEXT-1');
  const listing = "import { listCases } from 'patchassay'; console.log((await listCases('bundled')).length)";
  expect(Number(inHome(process.execPath, '--input-type=module', '-e', listing))).toBe(
    readdirSync(join(ROOT, 'suites/bundled')).length,
  );
});
