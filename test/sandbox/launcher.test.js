// Shells and folders serve one step after another, and sandboxes are built before their turn. No step may notice.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { seededRandom, shuffleInPlace } from '../../src/lib/stats/random.js';
import { scratchRoot } from '../../src/platform/host/cache.js';
import { openBubblewrap } from '../../src/platform/sandbox/bubblewrap/index.js';
import { DEFAULT_LIMITS } from '../../src/platform/sandbox/limits.js';
import { Sandbox } from '../../src/platform/sandbox/sandbox.js';
import { workspace, writeFiles } from '../support/workspace.js';

const space = workspace();
let backend;
let project;

beforeAll(async () => {
  vi.stubEnv('PATCHASSAY_CACHE', space.path(`it's a "cache" $HOME\n;`));
  backend = await openBubblewrap();
  writeFiles(space.path('project'), { '.keep': '' });
  await backend.setUp(space.path('project'));
  project = backend.open(space.path('project'));
});
afterAll(() => vi.unstubAllEnvs());

function run(command, more) {
  const step = { command, edits: [], env: {}, shown: [], hidden: [], timeoutSeconds: 60, limits: DEFAULT_LIMITS };
  return backend.run(project, { ...step, ...more });
}

const write = (path, text, mode = 'file') => ({ kind: 'write', path, mode, content: Buffer.from(text) });

function childrenOf(pid) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

const listLaunchers = () =>
  childrenOf(process.pid).filter((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8') === '/bin/sh\0-s\0');

/** A slot that the test opens. */
function closedSlot() {
  const slot = {};
  const opened = new Promise((open) => {
    slot.open = open;
  });
  slot.asked = new Promise((asked) => {
    slot.inSlot = (command) => {
      asked();
      return opened.then(command);
    };
  });
  return slot;
}

test("root's steps are another user's, and a command has no descriptor of ours", async () => {
  const isRoot = process.getuid() === 0;
  const mapsManyUsers = !/^\s*\d+\s+\d+\s+1\s*$/.test(readFileSync('/proc/self/uid_map', 'utf8'));
  expect(backend.info.dropsRoot).toBe(isRoot && mapsManyUsers);
  if (backend.info.dropsRoot) expect(await run('test -O /dev/null')).toMatchObject({ status: 1 });
  expect((await run('for n in 2 3 4 5 6 7 8 9; do [ ! -e /proc/$$/fd/$n ] || echo $n; done')).stdout).toBe('2\n');
});

test('one shell starts step after step, and each has its own status and output', async () => {
  for (const [command, status] of [
    ['exit 3', 3],
    ['kill -SEGV $$', 139],
    ['kill -9 $PPID', 137],
    ['sleep 600 & true', 0],
  ]) {
    expect(await run(`echo ${status}; ${command}`)).toMatchObject({ status, stdout: `${status}\n` });
  }
  expect(listLaunchers()).toHaveLength(1);
});

test("no process of a step holds one of the shell's channels", async () => {
  const { stdout } = await run('ls -l /proc/[0-9]*/fd/', { collect: 'results' });
  expect(stdout).toContain('/dev/null');
  expect(stdout).not.toContain('socket:');
});

test('a step that was stopped leaves nothing for the next to read', async () => {
  expect(await run('yes', { limits: { ...DEFAULT_LIMITS, outputBytes: 1000 } })).toMatchObject({ status: null });
  expect(await run('echo next')).toMatchObject({ status: 0, stdout: 'next\n', stderr: '' });
});

test.each([
  ['its shell', (launcher) => launcher],
  ['bubblewrap', (launcher) => childrenOf(launcher)[0]],
])("a kill of %s from outside is the machine's fault, and no crash of the command", async (_what, choose) => {
  const slot = closedSlot();
  const running = run('sleep 600', slot);
  slot.open();
  await slot.asked;
  await sleep(50);
  process.kill(choose(listLaunchers().find((pid) => childrenOf(pid).length > 0)), 'SIGKILL');
  await expect(running).rejects.toMatchObject({ reason: 'sandbox-failed' });
  expect(await run('true')).toMatchObject({ status: 0 });
});

test('a step sees exactly its own files, whatever the steps before it laid down', async () => {
  const random = seededRandom(1);
  const pick = (items) => {
    shuffleInPlace(random, items);
    return items[0];
  };
  const describeFiles = "find . -mindepth 1 ! -type d ! -name .keep -printf '%P %y %m %s\\n' | sort";
  for (let round = 0; round < 40; round++) {
    const paths = ['same/1', 'same/2', 'same/3', pick(['a', 'a/b', 'a/b/c']), pick(['x', 'y'])];
    const edits = paths.map((path) => ({
      kind: 'write',
      path,
      mode: path.startsWith('same') ? 'file' : pick(['file', 'executable', 'symlink']),
      content: Buffer.from(path.startsWith('same') ? 'same' : pick(['1', '22'])),
    }));
    const looks = { file: 'f 644', executable: 'f 755', symlink: 'l 777' };
    const expected = edits.map(({ path, mode, content }) => `${path} ${looks[mode]} ${content.length}\n`).sort();
    const { stdout } = await run(`${describeFiles}; cd /.patchassay/files; ${describeFiles}`, { edits });
    expect(stdout).toBe(expected.join('').repeat(2));
  }
});

test('a file that an earlier step also had holds only its new text', async () => {
  const same = ['one', 'two', 'three'].map((path) => write(path, 'same'));
  for (const text of ['a long text', 'another one', 'short', '', 'longer than all before']) {
    const { stdout } = await run('cat changing', { edits: [...same, write('changing', text)] });
    expect(stdout).toBe(text);
  }
});

test('a file that was lost from a folder between two steps is written again', async () => {
  const edits = ['one', 'two', 'lost.sh'].map((path) => write(path, 'exit 7'));
  expect(await run('sh lost.sh', { edits })).toMatchObject({ status: 7 });
  const staged = readdirSync(scratchRoot(), { recursive: true }).filter((path) => path.endsWith('/lost.sh'));
  expect(staged).toHaveLength(1);
  rmSync(`${scratchRoot()}/${staged[0]}`);
  expect(await run('sh lost.sh', { edits })).toMatchObject({ status: 7 });
});

test('nothing is staged through a symlink', async () => {
  const edits = [write('link', space.path('project'), 'symlink'), write('link/outside', '')];
  await expect(async () => run('true', { edits })).rejects.toMatchObject({ reason: 'sandbox-failed' });
  expect(existsSync(space.path('project/outside'))).toBe(false);
});

test('the wait for a slot does not count against the time limit', async () => {
  const slot = closedSlot();
  const running = run('date +%s%3N', { ...slot, timeoutSeconds: 1 });
  await slot.asked;
  await sleep(1200);
  const openedAt = Date.now();
  slot.open();
  const { status, stdout } = await running;
  expect(status).toBe(0);
  expect(Number(stdout)).toBeGreaterThanOrEqual(openedAt);
});

test('a step that is cancelled while it waits ends without a slot', async () => {
  const slot = closedSlot();
  const controller = new AbortController();
  const running = run('true', { ...slot, signal: controller.signal });
  await slot.asked;
  controller.abort();
  await expect(running).rejects.toMatchObject({ reason: 'cancelled' });
  slot.open();
  expect(await run('echo next')).toMatchObject({ stdout: 'next\n' });
});

test('with one job, no two commands run at once', async () => {
  const sandbox = (await Sandbox.open(DEFAULT_LIMITS)).sharing(1);
  const toolchain = { shown: [], env: {}, versions: {} };
  const task = { command: 'date +%s%3N; sleep 0.1; date +%s%3N', edits: [], timeoutSeconds: 60, toolchain };
  const results = await Promise.all(Array.from({ length: 6 }, () => sandbox.run(project, task)));
  const spans = results.map(({ stdout }) => stdout.trim().split('\n').map(Number));
  const times = spans.sort((a, b) => a[0] - b[0]).flat();
  expect(times).toHaveLength(12);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});
