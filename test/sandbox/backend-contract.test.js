import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openBubblewrap } from '../../src/platform/sandbox/bubblewrap/index.js';
import { FIXED_ENVIRONMENT, PROJECT } from '../../src/platform/sandbox/environment.js';
import { DEFAULT_LIMITS } from '../../src/platform/sandbox/limits.js';
import { workspace, writeFiles } from '../support/workspace.js';

/** A new back end is one more row. */
const BACKENDS = [
  { name: 'bubblewrap with overlays', open: openBubblewrap, env: { PATCHASSAY_OVERLAY: '1' }, overlay: true },
  { name: 'bubblewrap without overlays', open: openBubblewrap, env: { PATCHASSAY_OVERLAY: '0' }, overlay: false },
];
const FILES = {
  'kept.txt': 'kept\n',
  'edited.txt': 'old\n',
  'removed.txt': 'removed\n',
  'folder/inner.txt': 'inner\n',
};
const MIB = 1024 * 1024;

const UNLINKED = "os.open('.', os.O_TMPFILE | os.O_RDWR)";
const IN_MEMORY = "os.memfd_create('held')";
const MAP_AND_CLOSE = 'libc.mmap(None, 4096, 1, 1, file, 0); os.close(file)';
/** Each keeps 3 MiB that no folder lists. */
const HOLDERS = {
  open: `filled(${UNLINKED})`,
  mapped: `file = filled(${UNLINKED}); ${MAP_AND_CLOSE}`,
  'in memory': `filled(${IN_MEMORY})`,
  'in memory and mapped': `file = filled(${IN_MEMORY}); ${MAP_AND_CLOSE}`,
  'sent on a socket': `file = filled(${UNLINKED}); socket.send_fds(pair[0], [b'x'], [file]); os.close(file)`,
  'of a thread': `threading.Thread(target=lambda: (libc.unshare(0x400), filled(${UNLINKED}), time.sleep(600))).start()`,
};

function holding(line, times, seconds) {
  return `/usr/bin/python3 -c "
import ctypes, os, socket, threading, time
libc, pair = ctypes.CDLL(None), socket.socketpair()
def filled(file):
    os.write(file, b'x' * ${3 * MIB})
    return file
for _ in range(${times}):
    ${line}
    time.sleep(0.1)
time.sleep(${seconds})"`;
}

const space = workspace();
let folders = 0;

beforeAll(() => vi.stubEnv('PATCHASSAY_CACHE', space.path('cache')));
afterAll(() => vi.unstubAllEnvs());

function newFolder(files) {
  const folder = space.path(`folder-${folders++}`);
  writeFiles(folder, files);
  return folder;
}

function step(command, more = {}) {
  return { command, edits: [], env: {}, shown: [], hidden: [], timeoutSeconds: 60, limits: DEFAULT_LIMITS, ...more };
}

function write(path, text, mode = 'file') {
  return { kind: 'write', path, mode, content: Buffer.from(text) };
}

describe.each(BACKENDS)('$name', ({ open, env, overlay }) => {
  let backend;
  let folder;
  let project;

  beforeAll(async () => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    backend = await open();
    folder = newFolder(FILES);
    await backend.setUp(folder);
    project = backend.open(folder);
  });

  async function keep(from, command, more) {
    const kept = await backend.runAndKeep(from, step(command, more));
    onTestFinished(() => kept.snapshot.discard());
    return kept;
  }

  async function outputOf(from, command, more) {
    const { stdout } = await backend.run(from, step(command, more));
    return stdout;
  }

  test('says what it is', ({ skip }) => {
    skip(overlay && !backend.info.overlay, 'this machine has no overlays');
    expect(backend.info).toMatchObject({ overlay, version: expect.stringMatching(/\d/), warnings: expect.any(Array) });
  });

  test("gives a command's status and both of its outputs", async () => {
    const result = await backend.run(project, step('cat kept.txt; echo complaint >&2; exit 3'));
    expect(result).toMatchObject({ status: 3, stdout: 'kept\n', stderr: 'complaint\n' });
    expect(result.exceeded).toBeUndefined();
  });

  test("runs in the project, with the fixed environment and the step's, and none of ours", async () => {
    const lines = (await outputOf(project, 'pwd; env', { env: { OWN: 'a b' } })).split('\n');
    const fixed = Object.entries(FIXED_ENVIRONMENT).map(([name, value]) => `${name}=${value}`);
    expect(lines[0]).toBe(PROJECT);
    expect(lines).toEqual(expect.arrayContaining([...fixed, 'OWN=a b']));
    expect(lines.filter((line) => line.startsWith('PATCHASSAY_'))).toEqual([]);
  });

  test('makes the edits before the command', async () => {
    const edits = [
      write('new/run.sh', '#!/bin/sh\necho ran\n', 'executable'),
      write('edited.txt', 'new\n'),
      { kind: 'remove', path: 'removed.txt' },
      { kind: 'copy-folder', path: 'copied', from: folder },
    ];
    const output = await outputOf(project, 'new/run.sh; cat edited.txt removed.txt copied/kept.txt', { edits });
    expect(output).toBe('ran\nnew\nkept\n');
  });

  test('collects only the files that the command itself wrote', async () => {
    const { collected } = await backend.run(project, step('echo fresh > result.txt', { collect: '*.txt' }));
    expect(collected).toBe('fresh\n');
  });

  test('throws away what `run` writes', async () => {
    expect(await outputOf(project, 'echo new > edited.txt && rm kept.txt && touch /tmp/left && echo ok')).toBe('ok\n');
    expect(await outputOf(project, 'cat edited.txt kept.txt; ls /tmp/left')).toBe('old\nkept\n');
  });

  test('lists and reads what a kept step wrote or removed', async () => {
    const command = 'echo new > edited.txt; rm removed.txt; mkdir made; ln -s /etc/passwd made/link; cat kept.txt';
    const { snapshot } = await keep(project, command, { edits: [write('laid.txt', 'laid\n')] });
    expect(snapshot.changedPaths().toSorted()).toEqual(['edited.txt', 'laid.txt', 'made/link', 'removed.txt']);
    expect(snapshot.files.read('edited.txt')).toEqual({ mode: 'file', content: Buffer.from('new\n') });
    expect(snapshot.files.read('made/link')).toEqual({ mode: 'symlink', content: Buffer.from('/etc/passwd') });
    expect(snapshot.files.read('removed.txt')).toBeUndefined();
  });

  test('lists the files of a folder that was removed and made again', async () => {
    const { snapshot } = await keep(project, 'rm -r folder && mkdir folder');
    expect(snapshot.changedPaths()).toEqual(['folder/inner.txt']);
  });

  test('starts later steps from a snapshot, and leaves the earlier ones as they were', async () => {
    const first = await keep(project, 'echo first > edited.txt; rm removed.txt');
    const second = await keep(first.snapshot, 'echo second >> edited.txt');
    expect(second.snapshot.changedPaths()).toEqual(['edited.txt']);
    expect(await outputOf(second.snapshot, 'cat edited.txt removed.txt kept.txt')).toBe('first\nsecond\nkept\n');
    expect(await outputOf(first.snapshot, 'cat edited.txt')).toBe('first\n');
    expect(await outputOf(project, 'cat edited.txt removed.txt')).toBe('old\nremoved\n');
  });

  test("frees a discarded snapshot's files, but never an opened folder", async () => {
    const { snapshot } = await backend.runAndKeep(project, step('echo new > new.txt'));
    expect(snapshot.files.read('new.txt')).toBeDefined();
    await snapshot.discard();
    expect(snapshot.files.read('new.txt')).toBeUndefined();

    const opened = backend.open(folder);
    await opened.discard();
    expect(opened.changedPaths()).toEqual([]);
    expect(opened.files.paths().toSorted()).toEqual(Object.keys(FILES).toSorted());
  });

  test('lets `setUp` change its folder in place', async () => {
    const own = newFolder(FILES);
    expect(await backend.setUp(own, step('echo set up > edited.txt'))).toMatchObject({ status: 0 });
    expect(readFileSync(join(own, 'edited.txt'), 'utf8')).toBe('set up\n');
  });

  test('gives a network to `setUp` alone', async () => {
    const server = createServer((socket) => socket.end('hello\n')).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const command = `bash -c 'cat < /dev/tcp/127.0.0.1/${server.address().port}'`;
    expect(await backend.setUp(newFolder(FILES), step(command))).toMatchObject({ status: 0, stdout: 'hello\n' });
    expect(await backend.run(project, step(command))).toMatchObject({ status: 1, stdout: '' });
    expect((await keep(project, command)).result).toMatchObject({ status: 1, stdout: '' });
  });

  test('shows a host folder only when asked, read-only, and without the hidden ones in it', async () => {
    const tools = newFolder({ 'tool.txt': 'tool\n', 'private/answer.txt': 'answer\n' });
    await backend.setUp(tools);
    const command = `cat ${tools}/tool.txt ${tools}/private/answer.txt; touch ${tools}/written`;
    expect(await outputOf(project, command)).toBe('');
    expect(await outputOf(project, command, { shown: [tools] })).toBe('tool\nanswer\n');
    expect(await outputOf(project, command, { shown: [tools], hidden: [join(tools, 'private')] })).toBe('tool\n');
    expect(existsSync(join(tools, 'written'))).toBe(false);
  });

  test('hides a suite of thousands of cases that lies in a shown folder, and a folder that is made later', async () => {
    const cases = Array.from({ length: 2500 }, (_, index) => `suite/${index}`);
    const tools = newFolder({ 'tool.txt': 'tool\n', 'suite/7/fix': 'answer\n' });
    for (const path of cases) mkdirSync(join(tools, path), { recursive: true });
    const more = { shown: [tools], hidden: [...cases, 'later'].map((path) => join(tools, path)) };
    const command = `cd ${tools}; cat tool.txt suite/7/fix later/fix; wc -l < /proc/self/mounts`;
    const [, mounts] = /^tool\n(\d+)\n$/.exec(await outputOf(project, command, more));
    expect(Number(mounts)).toBeLessThan(200);
    writeFiles(tools, { 'later/fix': 'answer\n' });
    expect(await outputOf(project, command, more)).toBe(`tool\n${Number(mounts) + 1}\n`);
  });

  test.each([
    ['timeout', 'sleep 600', { timeoutSeconds: 0.2 }],
    ['output-limit', 'yes', { limits: { ...DEFAULT_LIMITS, outputBytes: MIB } }],
    ['disk-limit', `head -c ${2 * MIB} /dev/zero > big`, { limits: { ...DEFAULT_LIMITS, diskBytes: MIB } }],
  ])('reports a %s with no status', async (exceeded, command, more) => {
    expect(await backend.run(project, step(command, more))).toMatchObject({ exceeded, status: null });
    expect((await keep(project, command, more)).result).toMatchObject({ exceeded, status: null });
  });

  describe.skipIf(!existsSync('/usr/bin/python3'))('files without a name', () => {
    const more = { limits: { ...DEFAULT_LIMITS, diskBytes: 8 * MIB } };

    test.each(Object.entries(HOLDERS))('count against the limit on writes: %s', async (_how, line) => {
      expect((await keep(project, holding(line, 200, 0), more)).result).toMatchObject({ exceeded: 'disk-limit' });
    });

    test('count once, however they are held, and only while they are', async () => {
      const twice = `file = filled(${UNLINKED}); os.dup(file); os.dup(file)`;
      const inTmp = "filled(os.open('/tmp', os.O_TMPFILE | os.O_RDWR))";
      const released = `os.close(filled(${IN_MEMORY}))`;
      const command = `${holding(released, 4, 0)} && ${holding(`${twice}; ${inTmp}`, 1, 0.7)}`;
      expect((await keep(project, command, more)).result).toMatchObject({ status: 0 });
    });
  });
});
