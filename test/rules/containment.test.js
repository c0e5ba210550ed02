// The candidate reaches neither the machine nor the answer, and takes no run down.
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandLines } from '../support/disturbances.js';
import { SH, shellCase } from '../support/projects.js';
import { MODES, workspace } from '../support/workspace.js';

const LIMITS = ['--max-memory', '200', '--max-disk', '20', '--max-output', '1', '--max-processes', '60'];
const MARKER = `600.${process.pid}`;

let connections = 0;
const server = createServer((socket) => {
  connections++;
  socket.destroy();
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close());

describe.each(MODES)('$name', (mode) => {
  const user = workspace(mode);
  const inBuild = () => ({
    looks: `cat ${user.path('secret')} ${user.path('suite/SH-1/fix.patch')}; ls ${user.path('.patchassay')} ${user.path('cache')}; env; true`,
    writes: `touch ${user.path('escaped')} /usr/escaped /escaped /etc/escaped; touch /tmp/left; true`,
    connects: `node -e "require('net').connect(${server.address().port}, '127.0.0.1').on('error', (e) => console.log(e.code))"`,
    lingers: `setsid sleep ${MARKER} >/dev/null 2>&1 &`,
    asks: 'read answer; echo "status $?"',
    floods: 'yes "Continue? [y/n]"',
    forks: `for n in $(seq 200); do (sleep ${MARKER} &) ; done 2>/dev/null; sleep 5`,
    eats: 'node -e "const held = Buffer.alloc(400e6, 1); setTimeout(() => held.length, 5000)"',
    fills: 'for n in 1 2 3 4 5 6; do head -c 10000000 /dev/zero > big$n; done',
    follows: 'ls /tmp/left big1; true',
  });
  const results = {};
  const logOf = async (system) => (await user.cli(['show', 'SH-1', system, '--json'])).rows[0].logs.build;

  beforeAll(async () => {
    user.addCase(shellCase({ build: 'sh lib.sh build', build_timeout: 60 }));
    user.write({ secret: 'planted-secret' });
    const rows = Object.entries(inBuild()).map(([system, code]) => ({
      case: 'SH-1',
      system,
      patch: SH.patch(`if [ "$1" = build ]; then\n${code}\nfi\n${SH.fixed}`),
    }));
    const run = await user.run(rows, [...LIMITS, '--jobs', '1'], { env: { PLANTED: 'planted-secret' } });
    expect(run.status, run.stderr).toBe(0);
    for (const row of run.rows) results[row.system] = `${row.outcome}: ${row.detail}`;
  });

  test("it sees no file of the user's, no fix, no store and no variable", async () => {
    const log = await logOf('looks');
    expect(log.match(/No such file or directory/g)).toHaveLength(4);
    expect(log).toContain('TZ=UTC');
    expect(log).not.toContain('planted-secret');
  });

  test('it writes nowhere outside, and nothing survives for the next', async () => {
    expect([user.path('escaped'), '/usr/escaped', '/escaped', '/etc/escaped'].filter(existsSync)).toEqual([]);
    expect((await logOf('follows')).match(/No such file or directory/g)).toHaveLength(2);
    expect(readdirSync(user.path('cache/scratch'))).toEqual([]);
  });

  test("it does not reach the test's own loopback server", async () => {
    expect([await logOf('connects'), connections]).toEqual(['ECONNREFUSED', 0]);
  });

  test('what it leaves running is killed, and does not hold up the step', () => {
    expect(results.lingers).toMatch(/^correct/);
    expect(commandLines().filter((line) => line.includes(MARKER))).toEqual([]);
  });

  test.each([
    ['floods', 'output'],
    ['forks', 'process'],
    ['eats', 'memory'],
    ['fills', 'disk'],
  ])('one that %s is stopped at the %s limit', (system, limit) => {
    expect(results[system]).toBe(`error: stopped at the ${limit} limit`);
  });

  test('its input is closed, and the log of a flood keeps a head and a tail', async () => {
    expect(await logOf('asks')).toBe('status 1');
    const log = await logOf('floods');
    expect(log.length).toBeLessThan(50_000);
    expect(log).toMatch(/^Continue.*\[\d+ characters left out\].*Continue/s);
  });
});
