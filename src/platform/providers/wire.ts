import { isObject, parsedObject } from '../../lib/json.js';
import { failureIn } from './failures.js';
import { fetchFromProvider } from './http.js';
import type { Model, ModelRequest, Usage } from './model.js';
import { withReasoning } from './reasoning.js';
import { readUsage } from './usage.js';

/** What one exchange showed, before the SDK interpreted it. */
export interface Wire {
  fetch: typeof fetch;
  usage: Usage;
  isRefusal: boolean;
}

type JsonObject = Record<string, unknown>;

/**
 * Stands between the SDK and the server, for what the SDK does otherwise. It turns missing token counts into zeros or
 * into an error, wraps a raw prompt in a dialogue, and takes a refusal, or an error under status 200, for a bad reply.
 */
export function openWire(model: Model, request: ModelRequest, timeoutSeconds: number): Wire {
  const wire: Wire = {
    usage: { inputTokens: null, outputTokens: null },
    isRefusal: false,
    async fetch(address, init) {
      const sent = JSON.stringify(completeBody(JSON.parse(String(init?.body)), model, request));
      const response = await fetchFromProvider(String(address), { ...init, body: sent }, timeoutSeconds);
      if (!response.ok) return response;
      const text = await response.text();
      const body = parsedObject(text);
      if (!body) return new Response(text, { status: 200 });
      const failure = failureIn(body);
      if (failure) return Response.json({ error: failure.error }, { status: failure.status });
      wire.usage = readUsage(isObject(body.usage) ? body.usage : {}, model.provider);
      wire.isRefusal = holdsRefusal(body);
      return Response.json({
        ...body,
        ...(wire.isRefusal && { output: [] }),
        usage: { input_tokens: 0, output_tokens: 0, prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
      });
    },
  };
  return wire;
}

function completeBody(body: JsonObject, model: Model, request: ModelRequest): JsonObject {
  if (request.isCompletion) return { ...body, prompt: request.prompt, stop: request.stop };
  // Unlike the other APIs, Responses keeps what it is sent unless it is told not to.
  const retention = model.api === 'responses' ? { store: false } : {};
  return withReasoning({ ...body, ...retention }, model, request);
}

/** In a reply of Responses. */
function holdsRefusal({ output }: JsonObject): boolean {
  const items = [output].flat().filter(isObject);
  const parts = items.flatMap(({ content }) => content).filter(isObject);
  return parts.some(({ type }) => type === 'refusal');
}
