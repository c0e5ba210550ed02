import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database } from '../src/store/database.js';
import { workspace } from './support/workspace.js';

test.each([
  [['report', '--html', '--json'], '--html <file> needs its value before --json'],
  [['report', '--store', 'typo', '--junit', 'out.xml'], 'typo: there is no store here'],
  [['compare', 'a', 'b', '--store', 'typo'], 'typo: there is no store here'],
  [['report', '--html', 'file/out.html'], 'a file stands where its path needs a folder'],
  [['check', 'bundled', '--store', 'file'], 'a file stands where its path needs a folder'],
  [['review', '--export', '-', '--json'], '--json needs standard output'],
  [['gate', '--base', 'main', '--markdown', 'folder'], 'folder: is a folder'],
  [['cases', '--language', 'pyton,c'], 'not pyton'],
  [['cases', '--cwe', '601,xss'], 'not xss'],
  [['case', 'new', 'X', '--commit', 'abc', '--repository', 'folder'], 'folder: is not a git repository'],
  [['case', 'new', 'X', '--commit', 'abc', '--out', 'file/x'], 'file: is a file'],
  ['corpus sample file --out out.xml --per-cwe 1 --min-lines 50 --max-lines 2'.split(' '), 'more than --max-lines'],
])('%j is refused, and writes nothing', async (args, message) => {
  const user = workspace();
  user.write({ file: '', 'folder/file': '' });
  expect(await user.cli(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(['--json', 'out.xml', 'typo'].filter((name) => existsSync(user.path(name)))).toEqual([]);
});

test("no output replaces a store, not even another command's", async () => {
  const user = workspace();
  Database.open(user.path('other'), 'create').close();
  const stored = readFileSync(user.path('other/store.sqlite'));
  expect(await user.cli(['report', '--csv', 'other/store.sqlite'])).toMatchObject({ status: 2 });
  expect(readFileSync(user.path('other/store.sqlite'))).toEqual(stored);
});

test('a flag that does nothing gets a warning', async () => {
  const { stderr } = await workspace().cli(['run', 'nowhere', 'none.jsonl', '--queue-wait', '5']);
  expect(stderr).toContain('--queue-wait does nothing without --queue');
});

test("help reaches a subcommand, and says which flags it can't do without", async () => {
  const { status, stdout } = await workspace().cli(['help', 'corpus', 'sample']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/--per-cwe <n> .*; required/);
  expect(stdout).toMatch(/--cwe <ids> .*; comma-separated/);
});

test('filters take the other spellings of a language and a weakness', async () => {
  const listed = async (...flags) => (await workspace().cli(['cases', '--json', ...flags])).rows;
  const plain = await listed('--language', 'javascript', '--cwe', 'CWE-601');
  expect(plain).not.toEqual([]);
  expect(await listed('--language', 'JS', '--cwe', 'cwe0601')).toEqual(plain);
});

test('the help loads no language pack, and a command that needs one loads no cheats or transforms', async () => {
  const env = { NODE_OPTIONS: `--import ${new URL('./support/log-modules.js', import.meta.url)}` };
  // The command line is bundled, so a pack shows by the constants that a loaded part defines.
  const rulesLoadedBy = async (args) => {
    const { stderr } = await workspace().cli(args, { env });
    const parts = stderr.match(/^file:.*\/dist\/cli\/.*/gm).map((url) => readFileSync(new URL(url), 'utf8'));
    return parts.flatMap((code) => code.match(/\bPYTHON_(SYNTAX|CHEATS|TRANSFORMS)(?=\s*=)/g) ?? []);
  };
  expect(await rulesLoadedBy(['--help'])).toEqual([]);
  expect(await rulesLoadedBy(['cases'])).toEqual(['PYTHON_SYNTAX']);
});
