import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { errorCode, InputError, messageOf } from '../../lib/errors.js';
import type { ServerSettings } from './options.js';

export interface Listener {
  url: string;
  host: string;
  port: number;
  /** Takes no more connections, and closes those that it has once `answered` has resolved. */
  close(answered: Promise<void>): Promise<void>;
}

/** Longer than clients keep an idle connection, so that none is closed just as it is used again. */
const KEEP_ALIVE_MILLISECONDS = 120_000;
/** For the last answers to be read. */
const GRACE_MILLISECONDS = 5000;

export async function listen(app: Hono, { host, port }: ServerSettings): Promise<Listener> {
  // A library must leave its caller's Request and Response alone.
  const handler = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MILLISECONDS }, handler);
  try {
    await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening');
  } catch (error) {
    const isTaken = errorCode(error) === 'EADDRINUSE';
    const cause = isTaken ? 'it is in use, and --port 0 takes a free one' : messageOf(error);
    throw new InputError(`cannot listen on port ${port} of ${host}: ${cause}`, undefined, { cause: error });
  }
  const bound = server.address() as AddressInfo;
  const name = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  return {
    url: `http://${name}:${bound.port}`,
    host: bound.address,
    port: bound.port,
    close: (answered) => close(server, answered),
  };
}

async function close(server: Server, answered: Promise<void>): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  await answered;
  const grace = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
  await closed;
  clearTimeout(grace);
}
