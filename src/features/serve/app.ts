import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { InputError } from '../../lib/errors.js';
import { isLoopback, requireLocalCaller, requireToken } from './access.js';
import { describeApi } from './openapi.js';
import type { ServerSettings } from './options.js';
import { RequestError } from './request-error.js';
import { listRoutes, type ServerParts } from './routes.js';
import { asFault } from './verdict-service.js';

export function createApp(parts: ServerParts): Hono {
  const { settings, backlog } = parts;
  const routes = listRoutes(parts);
  const app = new Hono();

  app.use(async (context, next) => {
    if (isLoopback(settings.host)) requireLocalCaller(context.req.header('host'), context.req.header('origin'));
    if (settings.token !== undefined) requireToken(context.req.header('authorization'), settings.token);
    if (backlog.isClosed) throw new RequestError(503, 'the server is stopping', { Connection: 'close' });
    await next();
    if (backlog.isClosed) context.header('Connection', 'close');
  });
  const tooLarge = new RequestError(413, `a request may have at most ${settings.maxBodyBytes} bytes`);
  app.post('*', bodyLimit({ maxSize: settings.maxBodyBytes, onError: () => tooLarge.toResponse() }));

  for (const { method, path, answer, handle } of routes) {
    const pattern = path.replace(/\{(\w+)\}/g, ':$1');
    const allowed = method.toUpperCase();
    app.on(allowed, pattern, async (context) => Response.json(answer.parse(await handle(context))));
    app.all(pattern, () => new RequestError(405, `${path} takes ${allowed}`, { Allow: allowed }).toResponse());
  }
  app.get('/openapi.json', () => Response.json(describeApi(routes, settings.token !== undefined)));
  app.notFound(() => new RequestError(404, 'there is no such route; /openapi.json lists them').toResponse());
  app.onError((error, context) => asRequestError(error, context, settings).toResponse());
  return app;
}

function asRequestError(error: Error, context: Context, { reveal, onWarning }: ServerSettings): RequestError {
  if (error instanceof RequestError) return error;
  if (error instanceof InputError) return new RequestError(400, error.message);
  const { reason, detail, blames } = asFault(error);
  if (!context.req.raw.signal.aborted) onWarning?.(`${context.req.method} ${context.req.path} failed: ${detail}`);
  // The cause may quote a case's fix.
  const message = reveal ? detail : `no answer can be given (${reason}); the server's log has the cause`;
  const mayPass = blames === 'machine' && reason !== 'internal-error';
  return new RequestError(mayPass ? 503 : 500, message);
}
