import { isObject } from '../tables/row.js';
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
      const [choice] = Array.isArray(body.choices) ? body.choices : [];
      const error = [body.error, choice?.error].find(isObject);
      if (error) {
        const status = count(error.code);
        return Response.json({ error }, { status: status && status >= 400 && status < 600 ? status : 502 });
      }
      wire.usage = usageIn(isObject(body.usage) ? body.usage : {}, provider);
      return Response.json({
        ...body,
        usage: { input_tokens: 0, output_tokens: 0, prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
      });
    },
  };
  return wire;
}

export function parsedObject(text: string): Record<string, unknown> | undefined {
  try {
    return [JSON.parse(text)].find(isObject);
  } catch {
    return undefined;
  }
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
