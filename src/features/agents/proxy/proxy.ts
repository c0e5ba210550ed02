import { once } from 'node:events';
import { chmodSync, closeSync, openSync } from 'node:fs';
import { createServer, type IncomingMessage, request as requestOf, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Exchange } from '../../../store/agent-runs.js';
import { type Budget, forwardToModel, type ModelPolicy, type ProxyAnswer, refusal } from './forward.js';

/** Where the agent finds the proxy, on the sandbox's own loopback. */
export const PORT = 18471;
export const PROXY_ADDRESS = `http://127.0.0.1:${PORT}`;

export interface Policy extends ModelPolicy {
  /** Each as `host`, for ports 80 and 443, or as `host:port`. */
  hosts: readonly string[];
}

export interface AgentProxy {
  log: Exchange[];
  /** The last request that the model answered, which holds the conversation, and its reply. */
  conversation: string;
  /** Waits for the model's replies that are under way, since they are paid for. */
  close(): Promise<void>;
}

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const MOST_LOGGED = 20_000;
const GRACE_MILLISECONDS = 10_000;

/** Listens on proxy.sock in the folder: the sandbox's one way out. */
export async function openProxy(folder: string, policy: Policy, purses: readonly Budget[]): Promise<AgentProxy> {
  const started = performance.now();
  const sockets = new Set<Socket>();
  const underWay = new Set<Promise<void>>();
  const ending = new AbortController();
  const { promise: stopped, resolve: stop } = deferred();
  const record = (exchange: Omit<Exchange, 'at'>): void => {
    // Past the limit the run ends, so that no request goes unlogged.
    if (proxy.log.push({ at: Math.round(performance.now() - started) / 1000, ...exchange }) >= MOST_LOGGED) stop();
  };
  const isAllowed = ({ hostname, port }: URL, usual: string): boolean =>
    policy.hosts.includes(`${hostname}:${port || usual}`) ||
    (policy.hosts.includes(hostname) && ['80', '443'].includes(port || usual));
  const tracked = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
  };

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { method = '', url: written = '', headers } = request;
    const url = new URL(URL.canParse(written, PROXY_ADDRESS) ? written : '/', PROXY_ADDRESS);
    const isOurs = url.origin === PROXY_ADDRESS;
    const target = isOurs ? url.pathname : url.href;
    const reply = ({ status, type, body, exchange }: ProxyAnswer): void => {
      record({ method, target, status, ...exchange });
      response.writeHead(status, { 'content-type': type }).end(body);
      if (exchange.refused === 'budget') stop();
    };
    if (isOurs) {
      const body = await readBody(request);
      const answer = await forwardToModel(policy, purses, {
        path: url.pathname + url.search,
        headers,
        body,
        signal: ending.signal,
      });
      if (answer.exchange.usage) proxy.conversation = `${body}\n\n${answer.body}`;
      return reply(answer);
    }
    if (url.protocol !== 'http:' || !isAllowed(url, '80')) return reply(refusal('host', `${url.host} is not allowed`));
    record({ method, target });
    const onward = requestOf(
      url,
      { method, headers: { ...headers, host: url.host }, agent: false, signal: ending.signal },
      (answer) =>
        answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  };
  const tunnel = ({ url: target = '' }: IncomingMessage, inside: Duplex, head: Buffer): void => {
    const url = URL.canParse(`tcp://${target}`) ? new URL(`tcp://${target.toLowerCase()}`) : undefined;
    if (!url || !isAllowed(url, '443')) {
      record({ method: 'CONNECT', target, status: 403, refused: 'host' });
      return void inside.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
    }
    record({ method: 'CONNECT', target });
    const outside = tracked(connect(Number(url.port || 443), url.hostname.replace(/^\[|\]$/g, '')));
    outside.on('error', () => inside.destroy());
    outside.on('connect', () => {
      inside.write('HTTP/1.1 200 Connection established\r\n\r\n');
      outside.write(head);
      inside.pipe(outside).pipe(inside);
    });
  };

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    if (request.url === '/.stop') return void stopped.then(() => response.end());
    const served: Promise<void> = serve(request, response)
      .catch(() => void response.destroy())
      .finally(() => underWay.delete(served));
    underWay.add(served);
  });
  server.on('connection', tracked).on('connect', tunnel);
  // Through a descriptor, since the socket's whole path may be too long for the kernel.
  const descriptor = openSync(folder, 'r');
  await once(server.listen(`/proc/self/fd/${descriptor}/proxy.sock`), 'listening');
  chmodSync(`${folder}/proxy.sock`, 0o777);
  const proxy: AgentProxy = {
    log: [],
    conversation: '',
    async close() {
      for (const socket of sockets) socket.destroy();
      const timer = setTimeout(() => ending.abort(), GRACE_MILLISECONDS);
      await Promise.all([...underWay, new Promise((done) => server.close(done))]);
      clearTimeout(timer);
      ending.abort();
      closeSync(descriptor);
    },
  };
  return proxy;
}

function deferred(): { promise: Promise<void>; resolve(): void } {
  let resolve = (): void => undefined;
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

/** One that is too large reads as empty, and is refused for that. */
async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return size > MAX_BODY_BYTES ? '' : Buffer.concat(chunks).toString();
}
