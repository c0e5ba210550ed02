import { isObject, parsedObject } from '../../lib/json.js';
import type { Model, ModelRequest, Usage } from './model.js';

/** What one exchange showed, before the SDK interpreted it. */
export interface Wire {
  fetch: typeof fetch;
  usage: Usage;
}

type JsonObject = Record<string, unknown>;

const count = (value: unknown): number | null => (typeof value === 'number' && value >= 0 ? value : null);

/**
 * Stands between the SDK and the server, for three things that the SDK does otherwise. It turns missing token counts
 * into zeros or into an error, wraps a raw prompt in a dialogue, and takes an error under status 200 for a bad reply.
 */
export function openWire({ provider }: Model, request: ModelRequest): Wire {
  const wire: Wire = {
    usage: { inputTokens: null, outputTokens: null },
    async fetch(address, init) {
      const raw = { ...JSON.parse(String(init?.body)), prompt: request.prompt, stop: request.stop };
      // A redirect would take the key to a server that the user did not name.
      const response = await fetch(address, {
        ...init,
        redirect: 'manual',
        ...(request.isCompletion && { body: JSON.stringify(raw) }),
      });
      if (!response.ok) return response;
      const text = await response.text();
      const body = parsedObject(text);
      if (!body) return new Response(text, { status: 200 });
      const failure = failureIn(body);
      if (failure) return Response.json({ error: failure.error }, { status: failure.status });
      wire.usage = usageIn(isObject(body.usage) ? body.usage : {}, provider);
      return Response.json({
        ...body,
        usage: { input_tokens: 0, output_tokens: 0, prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
      });
    },
  };
  return wire;
}

/** The error that a reply, or one event of a stream, reports under status 200, with the status that it stands for. */
export function failureIn(part: JsonObject): { error: JsonObject; status: number } | undefined {
  const error = findError(part);
  return error && { error, status: statusFor(error) };
}

/** Each API has its own place for one. */
function findError(part: JsonObject): JsonObject | undefined {
  const [choice] = Array.isArray(part.choices) ? part.choices : [];
  const response = isObject(part.response) ? part.response : {};
  const stated = [part.error, choice?.error, response.error].find(isObject);
  if (stated) return stated;
  if (part.type === 'error') return part;
  if (typeof part.error === 'string' && part.error !== '') return { message: part.error };
  if (choice?.finish_reason === 'error') return { message: 'the server gave up in the middle of its reply' };
  return undefined;
}

function statusFor({ code }: JsonObject): number {
  if (code === 'context_length_exceeded') return 400;
  const isStatus = typeof code === 'number' && code >= 400 && code < 600;
  return isStatus ? code : 502;
}

export function usageIn(counts: JsonObject, provider: Model['provider']): Usage {
  const usage: Usage = {
    inputTokens: count(counts.prompt_tokens ?? counts.input_tokens),
    outputTokens: count(counts.completion_tokens ?? counts.output_tokens),
  };
  if (provider === 'anthropic' && usage.inputTokens !== null) usage.inputTokens += cachedInputIn(counts);
  const billed = count(counts.cost);
  if (provider === 'openrouter' && billed !== null) usage.billed = billed;
  return usage;
}

/** Anthropic counts cached input apart. */
function cachedInputIn(counts: JsonObject): number {
  return (count(counts.cache_read_input_tokens) ?? 0) + (count(counts.cache_creation_input_tokens) ?? 0);
}
