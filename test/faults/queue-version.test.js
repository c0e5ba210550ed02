import { once } from 'node:events';
import { createServer, connect as openSocket } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../dist/runtime/queue/connection.js';
import { startRedis } from '../support/redis.js';

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

/** Connects to the real server through a relay that changes the version in its INFO, and keeps the reply's length. */
async function connectTo(version) {
  const relay = createServer((client) => {
    const server = openSocket(redis.port, '127.0.0.1').setEncoding('latin1');
    const restate = (line) => `redis_version:${version}\r\n`.padEnd(line.length, '#');
    server.on('data', (text) => client.write(text.replace(/redis_version:.*\r\n.*/g, restate), 'latin1'));
    client.on('error', () => server.destroy()).pipe(server);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  const client = await connect(`redis://127.0.0.1:${relay.address().port}`);
  return client.quit();
}

test('a Redis older than 6.2 is refused at connection', async () => {
  await expect(connectTo('6.0.16')).rejects.toThrow(
    /127\.0\.0\.1:\d+: it is Redis 6\.0\.16, and patchassay needs 6\.2/,
  );
  expect([await connectTo('6.2.0'), await connectTo('10.0.0')]).toEqual(['OK', 'OK']);
});
