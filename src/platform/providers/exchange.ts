import type { JSONSchema7, LanguageModelV3, LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { Model, ModelRequest, Reply } from './model.js';
import { openWire } from './wire.js';

const FINISHES: Readonly<Record<string, Reply['finish']>> = { length: 'cut-off', 'content-filter': 'refused' };

/** Exactly one request, through the AI SDK's provider. It throws the SDK's errors. */
export async function exchange(
  model: Model,
  key: string | undefined,
  request: ModelRequest,
  timeoutSeconds: number,
): Promise<Reply> {
  const wire = openWire(model, request, timeoutSeconds);
  const { system, prompt, maxTokens, temperature, topP, stop, schema } = request;
  const messages: LanguageModelV3Prompt = [
    ...(system === undefined ? [] : [{ role: 'system', content: system } as const]),
    { role: 'user', content: [{ type: 'text', text: prompt }] },
  ];
  const provided = await providerModel(model, { baseURL: model.address, apiKey: key, fetch: wire.fetch }, request);
  const started = performance.now();
  const { content, finishReason, warnings } = await provided.doGenerate({
    prompt: messages,
    maxOutputTokens: maxTokens,
    temperature,
    topP,
    stopSequences: stop,
    ...(schema && { responseFormat: { type: 'json', schema: schema as JSONSchema7 } }),
    abortSignal: AbortSignal.timeout(timeoutSeconds * 1000),
  });
  if (finishReason.unified === 'error' || finishReason.raw === 'error')
    throw new Error('the server gave up in the middle of its reply');
  return {
    text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    finish: wire.isRefusal ? 'refused' : (FINISHES[finishReason.unified] ?? 'complete'),
    ...wire.usage,
    seconds: Math.round(performance.now() - started) / 1000,
    dropped: warnings.flatMap((warning) =>
      warning.type === 'unsupported' && /^(temperature|topP)$/.test(warning.feature) ? [warning.feature] : [],
    ),
  };
}

async function providerModel(
  { provider, name, api }: Model,
  settings: { baseURL: string; apiKey: string | undefined; fetch: typeof fetch },
  { isCompletion }: ModelRequest,
): Promise<LanguageModelV3> {
  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings).messages(name);
  if (!isCompletion && (provider === 'openai' || api === 'responses')) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    // With no key at all, the SDK would send OPENAI_API_KEY to another's server.
    const server = createOpenAI({ ...settings, apiKey: settings.apiKey ?? '' });
    return api === 'responses' ? server.responses(name) : server.chat(name);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const server = createOpenAICompatible({ ...settings, name: provider, supportsStructuredOutputs: true });
  return isCompletion ? server.completionModel(name) : server.chatModel(name);
}
