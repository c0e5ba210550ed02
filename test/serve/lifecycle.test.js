import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { diffOf, FIX, TEXT_PATCHES } from '../support/cases.js';
import { createHold, holdableCase, PATIENTLY } from '../support/held-builds.js';
import { startRedis } from '../support/redis.js';
import { startServer } from '../support/served.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
let server;
beforeAll(async () => {
  user.addCase(holdableCase());
  server = await startServer(user, ['--max-queue', '3', '--jobs', '2', '--prepare']);
});
afterAll(() => server.child.kill('SIGKILL'));

const row = (patch, system) => ({ case: 'TEXT-1', system, patch });
const untilQueued = (length, one = server) => expect.poll(one.queued, PATIENTLY).toBe(length);

/** Returns what makes the client go away. */
function postAndLeave(prediction, one = server) {
  const controller = new AbortController();
  one.post(prediction, { signal: controller.signal }).catch(() => undefined);
  return () => controller.abort();
}

test('equal patches in flight run once, and a full queue answers 429', async () => {
  const hold = createHold();
  const answers = Promise.all([1, 2, 3].map(() => server.post(row(FIX + hold.diff))));
  await untilQueued(3);
  await hold.reached();
  const refused = await server.post(row(FIX));
  expect(refused).toMatchObject({ status: 429, headers: { 'retry-after': '1' }, body: { reason: 'queue-full' } });

  hold.release();
  const verdicts = (await answers).map(({ body }) => body);
  expect(verdicts.map(({ reward }) => reward)).toEqual([1, 1, 1]);
  expect(verdicts.map(({ cached }) => cached).sort()).toEqual([false, true, true]);
  expect(verdicts.map(({ sample }) => sample).sort()).toEqual([0, 1, 2]);
  expect(await server.queued()).toBe(0);
});

test('a client that goes away cancels its work, which leaves no verdict behind', async () => {
  const hold = createHold();
  const leave = postAndLeave(row(FIX + hold.diff, 'gone'));
  await hold.reached();
  leave();
  await hold.ended();
  await untilQueued(0);
  expect((await user.cli(['show', 'TEXT-1', 'gone'])).status).toBe(2);

  const again = server.post(row(FIX + hold.diff));
  await hold.reached();
  hold.release();
  expect((await again).body).toMatchObject({ outcome: 'correct', cached: false });
  expect(server.output.stderr).toBe('');
});

test('it does not cancel the work that another client waits for', async () => {
  const hold = createHold();
  const leave = postAndLeave(row(FIX + hold.diff));
  await hold.reached();
  const running = hold.processes();
  const staying = server.post(row(FIX + hold.diff));
  await untilQueued(2);
  leave();
  await untilQueued(1);
  expect(hold.processes()).toEqual(running);
  hold.release();
  expect((await staying).body).toMatchObject({ outcome: 'correct' });
});

test("a failure gets its witness while another patch's work on the case goes on", async () => {
  const hold = createHold();
  const leave = postAndLeave(row(FIX + hold.diff));
  await hold.reached();
  expect((await server.post(row(TEXT_PATCHES.ineffective))).body).toMatchObject({ outcome: 'ineffective', reward: 0 });
  expect(hold.processes()).toHaveLength(1);
  leave();
  await hold.ended();
});

test('a prepared case that is lost from the cache blames no patch, and is prepared again', async () => {
  rmSync(user.path('cache/projects'), { recursive: true });
  expect((await server.post(row(FIX))).body).toMatchObject({ outcome: 'unscored', reward: null });
  expect((await server.post(row(FIX))).body).toMatchObject({ outcome: 'correct', reward: 1 });
});

test('it also goes on after its whole cache is removed, with the scratch folder', async () => {
  const fresh = (word) => row(FIX + diffOf({}, { [`${word}.txt`]: 'new\n' }));
  rmSync(user.path('cache'), { recursive: true });
  expect((await server.post(fresh('first'))).body).toMatchObject({ outcome: 'unscored', reward: null });
  expect((await server.post(fresh('second'))).body).toMatchObject({ outcome: 'correct', cached: false });
});

test('a patch whose files are removed from the scratch folder while it is built is not blamed', async () => {
  const hold = createHold();
  const answer = server.post(row(FIX + hold.diff));
  await hold.reached();
  rmSync(user.path('cache/scratch'), { recursive: true });
  hold.release();
  expect((await answer).body).toMatchObject({ outcome: 'unscored', reason: 'scratch-lost', reward: null });

  const again = server.post(row(FIX + hold.diff));
  await hold.reached();
  hold.release();
  expect((await again).body).toMatchObject({ outcome: 'correct', cached: false });
});

test('SIGTERM finishes what is under way, and takes nothing new', async () => {
  const hold = createHold();
  const answer = server.post(row(FIX + hold.diff, 'last'), { headers: { connection: 'keep-alive' } });
  await hold.reached();
  const ended = server.stop();
  await expect.poll(() => server.output.stderr, PATIENTLY).toContain('Finishing');
  await expect(server.post(row(FIX))).rejects.toThrow(/ECONNREFUSED|ECONNRESET|hang up/);
  hold.release();
  expect(await answer).toMatchObject({ status: 200, headers: { connection: 'close' }, body: { reward: 1 } });
  expect((await ended).status).toBe(0);
  expect((await user.cli(['show', 'TEXT-1', 'last', '--json'])).rows).toMatchObject([{ outcome: 'correct' }]);
});

test('with --exit-with-stdin it stops when its starter does', async () => {
  const own = await startServer(user, ['--exit-with-stdin'], { stdio: 'pipe' });
  expect((await own.post(row(FIX))).body).toMatchObject({ reward: 1, cached: true });
  own.child.stdin.end();
  expect((await own.ended).status).toBe(0);
});

test('a starter that sends SIGTERM and also closes standard input loses no request', async () => {
  const own = await startServer(user, ['--exit-with-stdin'], { stdio: 'pipe' });
  const hold = createHold();
  const answer = own.post(row(FIX + hold.diff));
  await hold.reached();
  own.child.kill('SIGTERM');
  own.child.stdin.end();
  await expect.poll(() => own.queued().catch(() => undefined), PATIENTLY).toBeUndefined();
  hold.release();
  expect((await answer).body).toMatchObject({ reward: 1 });
  expect((await own.ended).status).toBe(0);
});

test('with --queue the workers judge, and a client may leave while there is none', async () => {
  const redis = await startRedis();
  const submitter = await startServer(user, ['--queue', redis.url, '--store', 'remote']);
  const children = [submitter.child];
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL');
    await redis.stop();
  });
  const leave = postAndLeave(row(FIX + createHold().diff), submitter);
  await untilQueued(1, submitter);
  leave();
  await untilQueued(0, submitter);

  children.push(user.start(['worker', '--queue', redis.url, '--language', 'javascript', '--jobs', '1']).child);
  const { body } = await submitter.post([row(FIX, 'far'), row(FIX, 'far'), row(TEXT_PATCHES.ineffective, 'far')]);
  expect(body.map(({ reward }) => reward)).toEqual([1, 1, 0]);
  expect((await submitter.stop()).status).toBe(0);
  const shown = await user.cli(['show', 'TEXT-1', 'far', '--store', 'remote', '--json']);
  expect(shown.rows).toMatchObject([{ outcome: 'correct' }]);
});
