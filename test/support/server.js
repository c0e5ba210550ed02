import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll } from 'vitest';

const servers = [];
afterAll(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Starts a loopback server for the rest of the test file, and resolves to its address. */
export async function serve(handle) {
  const server = createServer(handle);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
