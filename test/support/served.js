import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Sends one request with any headers, which `fetch` does not allow. A body that is no text is sent as JSON. */
export async function send(url, { body, method = body === undefined ? 'GET' : 'POST', ...options } = {}) {
  const outgoing = request(url, { method, agent: false, ...options });
  outgoing.end(typeof body === 'string' ? body : JSON.stringify(body));
  const [response] = await once(outgoing, 'response');
  const raw = await text(response);
  return { status: response.statusCode, headers: response.headers, raw, body: JSON.parse(raw) };
}

/** Starts `serve` on a workspace's suite and a free port, and resolves when it listens. */
export async function startServer(user, flags = [], options = undefined) {
  const running = user.start(['serve', 'suite', '--port', '0', '--json', ...flags], options);
  await Promise.race([once(running.child.stdout, 'data'), running.ended]);
  if (running.output.stdout === '') throw new Error(`the server did not start: ${running.output.stderr}`);
  const ready = JSON.parse(running.output.stdout);
  const get = (path, more) => send(ready.url + path, more);
  return {
    ...running,
    ready,
    get,
    post: (body, { query = '', ...more } = {}) => get(`/v1/verdicts${query}`, { body, ...more }),
    queued: async () => (await get('/v1/health')).body.queued,
    stop() {
      running.child.kill('SIGTERM');
      return running.ended;
    },
  };
}
