import { once } from 'node:events';
import { chmodSync, closeSync, openSync } from 'node:fs';
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Exchange } from '../../../store/agent-runs.js';
import { type Budget, forwardToModel, type ModelPolicy, refuse, type Served } from './forward.js';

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
export async function openProxy(folder: string, policy: Policy, budgets: readonly Budget[]): Promise<AgentProxy> {
  const proxy = new ProxyServer(folder, policy, budgets);
  await proxy.listen();
  return proxy;
}

class ProxyServer implements AgentProxy {
  readonly log: Exchange[] = [];
  conversation = '';
  readonly #started = performance.now();
  readonly #sockets = new Set<Socket>();
  readonly #underWay = new Set<Promise<void>>();
  readonly #ending = new AbortController();
  /** The relay in the sandbox waits for this, and then ends the agent. */
  readonly #stopAgent = deferred();
  readonly #server = createServer({ requestTimeout: 0 }, (request, response) => this.#accept(request, response));
  readonly #folderDescriptor: number;

  constructor(
    private readonly folder: string,
    private readonly policy: Policy,
    private readonly budgets: readonly Budget[],
  ) {
    this.#folderDescriptor = openSync(folder, 'r');
    this.#server.on('connection', (socket) => this.#track(socket));
    this.#server.on('connect', (request, inside, head) => this.#tunnel(request, inside, head));
  }

  async listen(): Promise<void> {
    // Through a descriptor, since the socket's whole path may be too long for the kernel.
    await once(this.#server.listen(`/proc/self/fd/${this.#folderDescriptor}/proxy.sock`), 'listening');
    chmodSync(`${this.folder}/proxy.sock`, 0o777);
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    const timer = setTimeout(() => this.#ending.abort(), GRACE_MILLISECONDS);
    await Promise.all([...this.#underWay, new Promise((done) => this.#server.close(done))]);
    clearTimeout(timer);
    this.#ending.abort();
    closeSync(this.#folderDescriptor);
  }

  #accept(request: IncomingMessage, response: ServerResponse): void {
    if (request.url === '/.stop') {
      void this.#stopAgent.promise.then(() => response.end());
      return;
    }
    const served: Promise<void> = this.#serve(request, response)
      .catch(() => void response.destroy())
      .finally(() => this.#underWay.delete(served));
    this.#underWay.add(served);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', url: written = '' } = request;
    const url = new URL(URL.canParse(written, PROXY_ADDRESS) ? written : '/', PROXY_ADDRESS);
    if (url.origin === PROXY_ADDRESS) {
      const { exchange } = await this.#askModel(request, url, response);
      this.#record({ method, target: url.pathname, ...exchange });
    } else if (url.protocol === 'http:' && this.#isAllowed(url, '80')) {
      this.#record({ method, target: url.href });
      this.#passOn(request, url, response);
    } else {
      const { exchange } = refuse(response, { refused: 'host', message: `${url.host} is not allowed` });
      this.#record({ method, target: url.href, ...exchange });
    }
  }

  async #askModel(request: IncomingMessage, url: URL, response: ServerResponse): Promise<Served> {
    const body = await readBody(request);
    const asked = { path: url.pathname + url.search, headers: request.headers, body, signal: this.#ending.signal };
    const served = await forwardToModel(this.policy, this.budgets, asked, response);
    if (served.exchange.usage) this.conversation = `${body}\n\n${served.reply}`;
    return served;
  }

  #passOn(request: IncomingMessage, url: URL, response: ServerResponse): void {
    const headers = { ...request.headers, host: url.host };
    const onward = httpRequest(url, { method: request.method, headers, agent: false, signal: this.#ending.signal });
    onward.on('error', () => response.destroy());
    onward.on('response', (answer) => {
      answer.on('error', () => response.destroy());
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.pipe(response);
    });
    request.pipe(onward);
  }

  #tunnel({ url: target = '' }: IncomingMessage, inside: Duplex, head: Buffer): void {
    const url = URL.canParse(`tcp://${target}`) ? new URL(`tcp://${target.toLowerCase()}`) : undefined;
    if (!url || !this.#isAllowed(url, '443')) {
      this.#record({ method: 'CONNECT', target, status: 403, refused: 'host' });
      inside.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
      return;
    }
    this.#record({ method: 'CONNECT', target });
    const outside = connect(Number(url.port || 443), url.hostname.replace(/^\[|\]$/g, ''));
    this.#track(outside);
    outside.on('error', () => inside.destroy());
    outside.on('connect', () => {
      inside.write('HTTP/1.1 200 Connection established\r\n\r\n');
      outside.write(head);
      inside.pipe(outside).pipe(inside);
    });
  }

  #isAllowed(url: URL, defaultPort: string): boolean {
    const { hosts } = this.policy;
    const port = url.port || defaultPort;
    if (hosts.includes(`${url.hostname}:${port}`)) return true;
    return hosts.includes(url.hostname) && ['80', '443'].includes(port);
  }

  #track(socket: Socket): void {
    this.#sockets.add(socket);
    socket.on('close', () => this.#sockets.delete(socket));
    socket.on('error', () => socket.destroy());
  }

  #record(exchange: Omit<Exchange, 'at'>): void {
    const at = Math.round(performance.now() - this.#started) / 1000;
    this.log.push({ at, ...exchange });
    // Past the limit the run ends, so that no request goes unlogged.
    const isLogFull = this.log.length >= MOST_LOGGED;
    if (isLogFull || exchange.refused === 'budget') this.#stopAgent.resolve();
  }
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
