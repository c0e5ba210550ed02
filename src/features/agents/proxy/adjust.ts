import type { Model, Reasoning } from '../../../platform/providers/model.js';
import { describeReasoning, withReasoning } from '../../../platform/providers/reasoning.js';

type JsonObject = Record<string, unknown>;

const APIS: Readonly<Record<string, Model['api']>> = {
  '/v1/messages': 'messages',
  '/v1/chat/completions': 'chat',
  '/v1/responses': 'responses',
};

/** An agent's request as the model gets it. */
export function adjustRequest(body: JsonObject, path: string, model: Model, reasoning: Reasoning): JsonObject {
  const adjusted = { ...body };
  // A stream of chat completions has no token counts unless it is asked for them.
  if (body.stream && path.endsWith('completions')) adjusted.stream_options = { include_usage: true };

  const api = APIS[path.split('?')[0] as string];
  if (!api || body.model !== model.name || !describeReasoning(reasoning)) return adjusted;
  // Anthropic and OpenAI refuse these while a model reasons, and aider sends a temperature to any model that is new to it.
  if (model.provider !== 'compatible' && reasoning.reasoningEffort !== 'none') {
    adjusted.temperature = undefined;
    adjusted.top_p = undefined;
  }
  return withReasoning(adjusted, { ...model, api }, reasoning);
}
