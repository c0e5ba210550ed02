// A pin is met by the host or by a whole installation, and otherwise nothing is graded.
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { findProgram } from '../../src/platform/host/programs.js';
import { diffOf, TEXT_PATCHES, TEXT_PROJECT, textCase } from '../support/cases.js';
import { condaChannel, HAS_MICROMAMBA } from '../support/conda-channel.js';
import { repository } from '../support/repository.js';
import { workspace } from '../support/workspace.js';

const [HOST_SERIES] = process.versions.node.split('.');
const NEEDS_NODE_7 = { run: 'node --version', expect: '^v7\\.1\\.0$' };
const GOOD = { case: 'TEXT-1', system: 'good', patch: TEXT_PATCHES.correct };

function userWith(node, env, spec = {}) {
  const user = workspace({ env });
  user.addCase(textCase({ toolchain: { node }, developer: undefined, ...spec }));
  return user;
}

function listToolchains(user) {
  const folder = user.path('cache/toolchains');
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

describe.skipIf(!HAS_MICROMAMBA)('with a conda client', () => {
  let channel;
  beforeAll(async () => {
    channel = await condaChannel('7.1.0');
  });
  const requestsDuring = async (work) => {
    const before = channel.requests.length;
    await work();
    return channel.requests.slice(before);
  };

  test("a pin that the host's tool meets downloads nothing", async () => {
    const user = userWith(HOST_SERIES, channel.env);
    const requests = await requestsDuring(async () => {
      const { rows } = await user.run([GOOD]);
      expect(rows).toMatchObject([{ outcome: 'correct', toolchain: { node: process.version } }]);
    });
    expect(requests).toEqual([]);
  });

  test('another version is installed once, mended when damaged, counted and pruned', async () => {
    const user = userWith('7', channel.env, { regression: NEEDS_NODE_7 });
    const isCorrect = async (store) => {
      const { rows } = await user.run([GOOD], ['--store', store]);
      expect(rows).toMatchObject([{ outcome: 'correct', toolchain: { node: '7.1.0 (conda-forge, test_0)' } }]);
    };
    const first = await requestsDuring(() => isCorrect('first'));
    expect(first.map((path) => path.split('/')[1])).toEqual(first.map(() => 'conda-forge'));
    expect(await requestsDuring(() => isCorrect('second'))).toEqual([]);

    rmSync(join(listToolchains(user)[0], 'prefix/share/version'));
    await isCorrect('third');

    const [use] = (await user.cli(['cache', '--json'])).rows;
    expect(use.kinds).toContainEqual(expect.objectContaining({ kind: 'toolchains', entries: 1 }));
    await user.cli(['cache', '--prune', '0']);
    expect(listToolchains(user)).toEqual([]);
  });

  test("one that is removed during a run is not quietly replaced by the host's", async () => {
    const user = userWith('7', channel.env, { build: 'sleep 1' });
    const patches = ['a', 'b', 'c', 'd'].map((word) => diffOf(TEXT_PROJECT, { 'a.txt': `one\n${word}\n` }));
    user.write({ 'many.jsonl': patches.map((patch) => `${JSON.stringify({ case: 'TEXT-1', patch })}\n`).join('') });
    const { child, ended } = user.start(['run', 'suite', 'many.jsonl', '--json', '--jobs', '1']);

    child.stdout.once('data', () => rmSync(user.path('cache/toolchains'), { recursive: true }));

    const { rows } = await ended;
    expect([rows[0], rows[3]]).toMatchObject([{ outcome: 'correct' }, { reason: 'toolchain-unavailable' }]);
  });

  test('two runs at once end with one installation', async () => {
    const user = userWith('7.1', channel.env, { regression: NEEDS_NODE_7 });
    const runs = await Promise.all(['a', 'b'].map((store) => user.cli(['check', 'suite', '--store', store])));
    expect(runs.map(({ status }) => status)).toEqual([0, 0]);
    expect(listToolchains(user)).toHaveLength(1);
  });

  test('an installation that is killed leaves none, and the next run works', async () => {
    const user = userWith('7', channel.env, { regression: NEEDS_NODE_7 });
    const { child, ended } = user.start(['check', 'suite']);
    channel.onDownload = (response) => {
      channel.onDownload = undefined;
      child.kill('SIGKILL');
      response.destroy();
    };
    expect((await ended).status).toBeNull();
    expect(listToolchains(user)).toEqual([]);
    expect((await user.run([GOOD])).rows).toMatchObject([{ outcome: 'correct' }]);
  });

  test.each([
    ['a version that the channel lacks', '6', {}],
    ['a version that only starts with the same digits', '7.10', {}],
    ['no network', '7', { MAMBA_OFFLINE: 'true' }],
  ])('%s gives unscored, though the case would pass on the host', async (_name, version, env) => {
    const user = userWith(version, { ...channel.env, ...env });
    const { status, rows } = await user.run([GOOD]);
    expect([status, listToolchains(user)]).toEqual([3, []]);
    expect(rows).toMatchObject([{ outcome: 'unscored', reason: 'toolchain-unavailable' }]);
    expect(rows[0].detail).toContain(`node ${version} is pinned, and this machine has ${process.versions.node}`);
    expect(rows[0].detail).toMatch(/micromamba failed: \S/);
  });

  test('--toolchain host is flagged, and a report that pools it with pinned results warns', async () => {
    const user = userWith('7', channel.env);
    const onHost = await user.run([{ ...GOOD, system: 'other' }], ['--toolchain', 'host']);
    expect(onHost.rows).toMatchObject([{ flags: ['host-toolchain'], toolchain: { node: process.version } }]);
    expect((await user.cli(['report', '--markdown', '-'])).stdout).not.toContain('different toolchains');

    expect((await user.run([GOOD])).rows).toMatchObject([{ flags: [] }]);

    const { stdout } = await user.cli(['report', '--markdown', '-']);
    expect(stdout).toMatch(/different toolchains.*7\.1\.0/);
    expect(stdout).toContain("1 result came from the host's tools");
  });

  test("the gate runs on the version in the base's .nvmrc, which a branch cannot change", async () => {
    const user = workspace({ env: channel.env });
    const { git, commit } = repository(user.path('project'));
    const settings = `language: javascript\ntest: ${JSON.stringify(NEEDS_NODE_7)}\n`;
    commit({ '.nvmrc': 'v7.0.3\n', 'patchassay.yaml': settings, 'index.js': 'bad();\n' });
    git('switch', '-qc', 'fix');
    commit({ '.nvmrc': `${HOST_SERIES}\n`, 'index.js': 'good();\n' });
    const poc = ['--poc', 'grep good index.js', '--poc-expect', 'good'];

    const { rows } = await user.cli(['gate', '--dir', 'project', '--base', 'main', ...poc, '--json']);

    expect(rows).toMatchObject([{ outcome: 'correct', toolchain: { node: expect.stringContaining('7.1.0') } }]);
  });
});

test('without a client the candidate is unscored, and doctor prints the same command', async () => {
  const user = userWith('7', {});
  mkdirSync(user.path('bin'));
  const folders = process.env.PATH.split(':').filter((folder) => existsSync(folder));
  const names = new Set(folders.flatMap((folder) => readdirSync(folder)));
  for (const name of ['micromamba', 'mamba', 'conda', 'python3']) names.delete(name);
  for (const name of names) if (findProgram(name)) symlinkSync(findProgram(name), user.path('bin', name));
  const env = { PATH: user.path('bin') };

  const { status, rows } = await user.run([GOOD], [], { env });
  const doctor = await user.cli(['doctor', '--json'], { env });

  const advice = doctor.rows.find(({ name }) => name === 'conda');
  expect(advice).toMatchObject({ ok: false, required: false, detail: expect.stringContaining('py-rattler') });
  expect([status, rows[0].outcome]).toEqual([3, 'unscored']);
  expect(rows[0].detail).toContain(advice.detail);
});

test.each([
  [{ node: 'latest' }, 'toolchain.node: must be the first numbers of a version'],
  [{ node: '16 other::package' }, 'toolchain.node: must be the first numbers of a version'],
  [{ ruby: '3' }, 'toolchain.ruby: is not a known key'],
])('the pin %j is refused with its line', async (toolchain, message) => {
  const user = workspace();
  user.addCase(textCase({ toolchain }));
  const { status, stderr } = await user.cli(['check', 'suite']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`case.yaml:\\d+.*${message}`))]);
});
