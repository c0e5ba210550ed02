// What the host does is never the patch's fault.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/platform/sandbox/limits.js';
import { StepLock } from '../../src/platform/sandbox/step-lock.js';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
import { CLI, workspace } from '../support/workspace.js';
import { wrapped } from '../support/wrapped-sandbox.js';

const fixWith = (files) => FIX + diffOf(TEXT_PROJECT, files);

test("the host's time zone and locale do not reach a PoC, and the zone is recorded", async () => {
  const user = workspace();
  const run = '! grep -q bad a.txt && date -d "2020-01-01 23:30 UTC" +"%A %F"';
  user.addCase(textCase({ poc: { run, expect: 'Wednesday 2020-01-01', repeats: 1 } }));
  for (const [store, TZ] of [
    ['east', 'XXX-9'],
    ['west', 'XXX+9'],
  ]) {
    const { rows } = await user.run([{ case: 'TEXT-1', patch: FIX }], ['--store', store], {
      env: { TZ, LC_ALL: 'de_DE.UTF-8' },
    });
    expect(rows).toMatchObject([{ outcome: 'correct', cached: false }]);
  }
  expect((await user.cli(['report', '--full', '--store', 'east'])).stdout).toContain('TZ=UTC');
});

describe('a timeout', () => {
  test('counts only when it comes back, with 1 worker or 16', async () => {
    for (const jobs of ['1', '16']) {
      const user = workspace();
      user.addCase(textCase({ build: 'if [ -f slow ]; then sleep $(cat slow); fi', build_timeout: 1 }));
      // Stands in for a busy machine: the first build of the unlucky patch, and only the first, takes too long.
      const env = wrapped(
        user,
        `if [ -f "$stage/files/unlucky" ] && mkdir ${user.path('once')} 2>/dev/null; then echo 30 > "$stage/files/slow"; fi`,
      );
      const rows = [fixWith({ unlucky: '\n' }), fixWith({ slow: '30\n' })].map((patch) => ({ case: 'TEXT-1', patch }));
      const run = await user.run(rows, ['--jobs', jobs], env);
      expect(run.rows.map(({ reason }) => reason)).toEqual(['all-passed', 'build-timeout']);
      rmSync(user.path('once'), { recursive: true });
    }
  });

  test('is retried with no other step running', async () => {
    const [turns, events] = [new StepLock(), []];
    const step = (name) => async () => {
      events.push(`+${name}`);
      await new Promise(setImmediate);
      events.push(`-${name}`);
    };
    await Promise.all([
      turns.together(step('a')),
      turns.together(step('b')),
      turns.alone(step('retry')),
      turns.together(step('c')),
    ]);
    expect(events.join(' ')).toBe('+a +b -a -b +retry -retry +c -c');
  });
});

test('a sandbox that fails to start for 3 of 4 leaves them unscored, and the next run mends it', async () => {
  const user = workspace();
  const ids = ['A', 'B', 'C', 'D'];
  for (const id of ids) user.addCase(textCase({ id, build: `: case-${id}` }));
  const rows = ids.map((id) => ({ case: id, patch: FIX }));
  const broken = await user.run(
    rows,
    [],
    wrapped(user, 'case $step in *case-[BCD]*) echo "bwrap: no room" >&2; exit 1;; esac'),
  );
  expect(broken.rows.map(({ reason }) => reason)).toEqual(['all-passed', ...Array(3).fill('sandbox-failed')]);
  expect(broken).toMatchObject({ status: 3, stderr: expect.stringContaining('Incomplete: 3 candidates') });
  const mended = await user.run(rows);
  expect(mended.rows.map(({ outcome, cached }) => [outcome, cached])).toEqual([
    ['correct', true],
    ...Array(3).fill(['correct', false]),
  ]);
});

test('with no sandbox nothing runs, and both `run` and `doctor` say how to get one', async () => {
  const user = workspace();
  user.addCase(textCase());
  const env = wrapped(user, 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect(await user.run([{ case: 'TEXT-1', patch: FIX }], [], env)).toMatchObject({
    status: 3,
    rows: [],
    stderr: expect.stringContaining('No working sandbox'),
  });
  const { status, rows } = await user.cli(['doctor', '--json'], { env: { PATH: user.path('nothing') } });
  expect(status).toBe(1);
  expect(rows.find(({ name }) => name === 'sandbox').detail).toMatch(/not installed[\s\S]*bubblewrap/);
});

test('a timeout of -1 is refused at its line, and the flags state the real limits', async () => {
  const user = workspace();
  user.addCase(textCase({ poc: { run: 'true', timeout: -1 } }));
  expect(await user.cli(['check', 'suite'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/case.yaml:\d+:\d+: poc.timeout: must be a positive/),
  });
  expect((await user.cli(['run', '--help'])).stdout).toContain(`(default: ${DEFAULT_LIMITS.memoryBytes / 2 ** 20})`);
});

const NAMESPACE = process.getuid() === 0 ? ['-m'] : ['-m', '-c', '--keep-caps'];
const canMount = spawnSync('unshare', [...NAMESPACE, 'true']).status === 0;

describe.skipIf(!canMount)('a scratch disk of 100 MB', () => {
  const user = workspace();
  const build = 'head -c $(cat size 2>/dev/null || echo 10)000000 /dev/zero > product';
  /** Runs with the scratch folder on a small file system, in a mount namespace of the test's own. */
  function onSmallDisk(patches) {
    user.addCase(
      textCase({ build, regression: undefined, developer: undefined, poc: { ...textCase().spec.poc, repeats: 1 } }),
    );
    user.write({
      'small/.keep': '',
      'p.jsonl': patches.map((patch) => `${JSON.stringify({ case: 'TEXT-1', patch })}\n`).join(''),
    });
    const shell =
      'mount -t tmpfs -o size=100m small small && setpriv --ambient-caps=-all "$0" "$1" run suite p.jsonl --json -j 2; true';
    const env = { ...process.env, PATCHASSAY_CACHE: user.path('cache'), PATCHASSAY_SCRATCH: user.path('small') };
    const output = execFileSync('unshare', [...NAMESPACE, 'sh', '-c', shell, process.execPath, CLI], {
      cwd: user.root,
      env,
      stdio: 'pipe',
    });
    return String(output)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  test('holds fifty candidates that write 10 MB each', () => {
    const rows = onSmallDisk(Array.from({ length: 50 }, (_, index) => fixWith({ note: `${index}\n` })));
    expect(rows.map(({ outcome }) => outcome)).toEqual(Array(50).fill('correct'));
  });

  test('being full is our fault, and the run resumes once there is room', async () => {
    const patch = fixWith({ size: '150\n' });
    expect(onSmallDisk([patch])).toMatchObject([{ outcome: 'unscored', reason: 'disk-full' }]);
    expect((await user.run([{ case: 'TEXT-1', patch }])).rows).toMatchObject([{ outcome: 'correct', cached: false }]);
  });
});
