// A fault of the machine gets one plain message that names the place, and the exit status 3.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { walk } from '../../src/lib/files.js';
import { Database } from '../../src/store/database.js';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
import { CLI, workspace } from '../support/workspace.js';
import { wrapped } from '../support/wrapped-sandbox.js';

const RUN = 'run suite predictions.jsonl';
const ROWS = [{ case: 'TEXT-1', system: 'a', patch: FIX }];
const IS_ROOT = process.getuid() === 0;
// Root obeys file modes only without these capabilities.
const WITHOUT_OVERRIDE = '-dac_override,-dac_read_search';
const OBEYING_MODES = IS_ROOT ? `setpriv --bounding-set=${WITHOUT_OVERRIDE} --inh-caps=${WITHOUT_OVERRIDE}` : '';

const user = workspace();

beforeAll(async () => {
  user.addCase(textCase({ regression: undefined, developer: undefined }));
  await user.run(ROWS);
});

/** `pa` is patchassay. */
function shell(script, prefix = '') {
  const env = { ...process.env, PATCHASSAY_CACHE: user.path('cache') };
  const define = `pa() { ${prefix} "${process.execPath}" "${CLI}" "$@"; }`;
  return spawnSync('bash', ['-o', 'pipefail', '-c', `${define}; ${script}`], { cwd: user.root, env, encoding: 'utf8' });
}

function expectFault({ status, stderr }, message) {
  expect(stderr).toMatch(new RegExp(`^error: ${message}.*\n$`));
  expect(status).toBe(3);
}

function copyOfStore(name) {
  cpSync(user.path('.patchassay'), user.path(name), { recursive: true });
  return user.path(name, 'store.sqlite');
}

describe('a store', () => {
  test('that is read-only can be reported on, and refuses a run', () => {
    copyOfStore('archived');
    execFileSync('chmod', ['-R', 'a-w', user.path('archived')]);
    expectFault(shell(`pa ${RUN} --store archived`, OBEYING_MODES), 'the store archived is read-only');
    expect(shell('pa show TEXT-1 a --store archived', OBEYING_MODES).stdout).toMatch(/^correct/);
  });

  test('that may not be looked at is not taken for an empty one', () => {
    expectFault(shell('mkdir -m 0 shut; pa report --store shut', OBEYING_MODES), 'the store shut cannot be opened');
  });

  test.each([
    ['cut', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['overwritten', (bytes) => bytes.fill(7, 4096)],
    ['not-text', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('CWE-20', 'CWE-\xff\xff'), 'latin1')],
    ['not-json', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('"CWE-20"', '"CWE-20\0'), 'latin1')],
  ])('that is %s is called damaged', (name, damage) => {
    const file = copyOfStore(name);
    writeFileSync(file, damage(readFileSync(file)));
    expectFault(shell(`pa report --store ${name}`), `the store ${name} is damaged`);
  });

  test('that another process holds is called locked, and works once it is free', () => {
    copyOfStore('held');
    const [holder, waiter] = [0, 1].map(() => Database.open(user.path('held'), 'existing'));
    waiter.script('PRAGMA busy_timeout = 10');
    const write = () => waiter.atomically(() => waiter.run('DELETE FROM controls'));
    holder.atomically(() => expect(write).toThrow(/the store .*held is locked/));
    expect(write()).toBe(1);
    for (const database of [holder, waiter]) database.close();
  });
});

describe('output', () => {
  test.each([
    [`pa ${RUN} --json > /dev/full`, 'standard output cannot be written: the disk is full'],
    ['pa --help > /dev/full', 'standard output cannot be written'],
    ['pa report --csv /dev/full', '/dev/full: cannot be written: the disk is full'],
    ['ulimit -f 1; pa --help > half.txt', 'standard output cannot be written'],
  ])('that is lost fails the command: %s', (script, message) => expectFault(shell(script), message));

  test('whose reader has quit ends the command quietly, as SIGPIPE would', () => {
    expect(shell('exec 3> >(:); wait $!; pa report >&3')).toMatchObject({ status: 141, stderr: '' });
  });

  test('still holds the results when only the warnings are lost', () => {
    const { status, stdout } = shell('pa report --store none --csv - 2> /dev/full');
    expect([status, stdout]).toEqual([3, expect.stringContaining('system')]);
  });
});

describe('the cache', () => {
  test.each([
    ['PATCHASSAY_CACHE', 'the cache'],
    ['PATCHASSAY_SCRATCH', 'the scratch folder'],
  ])('is named when %s is read-only', (variable, name) => {
    const result = shell(`mkdir -p -m 555 fixed; ${variable}=fixed pa check suite`, OBEYING_MODES);
    expectFault(result, `${name} .*fixed cannot be written.*Set ${variable}`);
  });

  test.each([
    ['cut short', () => true, (file) => truncateSync(file, 5)],
    [
      'blank',
      (path) => path.endsWith('sources.json'),
      (file) => writeFileSync(file, Buffer.alloc(statSync(file).size)),
    ],
  ])('is filled again when its files are %s', async (name, isChosen, damage) => {
    const files = [...walk(user.path('cache'))].filter(({ path, kind }) => kind.isFile() && isChosen(path));
    expect(files).not.toEqual([]);
    for (const { path } of files) damage(user.path('cache', path));
    expect(await user.run(ROWS, ['--store', name])).toMatchObject({ status: 0, rows: [{ outcome: 'correct' }] });
  });

  test('may have its scratch folder in /tmp, which is also a path inside the sandbox', async () => {
    const result = await user.run(ROWS, ['--store', 'in-tmp'], { env: { PATCHASSAY_SCRATCH: '/tmp' } });
    expect(result.rows).toMatchObject([{ outcome: 'correct' }]);
  });

  test('keeps what a run is using when it is pruned, also if that run has a scratch folder of its own', async () => {
    const prune = `PATCHASSAY_CACHE=${user.path('cache')} ${process.execPath} ${CLI} cache --prune 0 --json`;
    const { env } = wrapped(user, `if [ -f "$stage/files/prunes" ]; then ${prune} > ${user.path('pruned.json')}; fi`);
    const rows = [{ case: 'TEXT-1', patch: FIX + diffOf(TEXT_PROJECT, { prunes: '\n' }) }];
    const result = await user.run(rows, ['--store', 'pruned'], {
      env: { ...env, PATCHASSAY_SCRATCH: user.path('own') },
    });
    expect(result.rows).toMatchObject([{ outcome: 'correct' }]);
    expect(JSON.parse(readFileSync(user.path('pruned.json'), 'utf8'))).toMatchObject({ freedBytes: 0, inUse: 1 });
  });
});
