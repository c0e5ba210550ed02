import { isObject, parsedObject } from '../../lib/json.js';
import type { Model, Request, Usage } from './model.js';

/** What one exchange showed, before the SDK interpreted it. */
export interface Wire {
  fetch: typeof fetch;
  usage: Usage;
}

const count = (value: unknown): number | null => (typeof value === 'number' && value >= 0 ? value : null);

/**
 * Stands between the SDK and the server, for three things that the SDK does otherwise. It turns missing token counts
 * into zeros or into an error, wraps a raw prompt in a dialogue, and takes an error under status 200 for a bad reply.
 */
export function openWire({ provider }: Model, request: Request): Wire {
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
export function failureIn(
  part: Record<string, unknown>,
): { error: Record<string, unknown>; status: number } | undefined {
  const [choice] = Array.isArray(part.choices) ? part.choices : [];
  const error = [
    part.error,
    choice?.error,
    isObject(part.response) && part.response.error,
    part.type === 'error' && part,
    typeof part.error === 'string' && part.error !== '' && { message: part.error },
    choice?.finish_reason === 'error' && { message: 'the server gave up in the middle of its reply' },
  ].find(isObject);
  if (!error) return undefined;
  const status = error.code === 'context_length_exceeded' ? 400 : count(error.code);
  return { error, status: status && status >= 400 && status < 600 ? status : 502 };
}

export function usageIn(usage: Record<string, unknown>, provider: Model['provider']): Usage {
  const input = count(usage.prompt_tokens ?? usage.input_tokens);
  // Anthropic counts cached input apart.
  const cached = (count(usage.cache_read_input_tokens) ?? 0) + (count(usage.cache_creation_input_tokens) ?? 0);
  const billed = provider === 'openrouter' ? count(usage.cost) : null;
  return {
    inputTokens: input === null ? null : input + (provider === 'anthropic' ? cached : 0),
    outputTokens: count(usage.completion_tokens ?? usage.output_tokens),
    ...(billed !== null && { billed }),
  };
}
