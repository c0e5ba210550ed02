import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import { isObject } from '../../lib/json.js';
import type { Model, Reasoning } from './model.js';

type JsonObject = Record<string, unknown>;

/** Those of all providers. Each model takes some of them, and its server refuses the others. */
export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** Throws for a setting that the model's API has no field for. The budget is part of `maxTokens`, where that is known. */
export function checkReasoning(model: Model, { reasoningEffort, thinkingBudget }: Reasoning, maxTokens?: number): void {
  if (reasoningEffort !== undefined) requireChoice('reasoning-effort', reasoningEffort, REASONING_EFFORTS);
  if (thinkingBudget === undefined) return;
  if (reasoningEffort !== undefined) throw new InputError('give either --reasoning-effort or --thinking-budget');
  if (model.provider !== 'anthropic' && model.provider !== 'openrouter')
    throw new InputError(`--thinking-budget is for anthropic/ and openrouter/; ${model.id} takes --reasoning-effort`);
  if (maxTokens !== undefined && thinkingBudget >= maxTokens)
    throw new InputError(`--thinking-budget is part of --max-tokens, so it must be less than ${maxTokens}`);
}

/** Such as `reasoning effort high`. Undefined when nothing is set. */
export function describeReasoning({ reasoningEffort, thinkingBudget }: Reasoning): string | undefined {
  if (reasoningEffort !== undefined) return `reasoning effort ${reasoningEffort}`;
  return thinkingBudget === undefined ? undefined : `thinking budget ${thinkingBudget}`;
}

/**
 * A request with the setting in its API's own fields. The SDK and the agents drop or garble it, in silence, for a model
 * whose name they do not know.
 */
export function withReasoning(body: JsonObject, { provider, api }: Model, reasoning: Reasoning): JsonObject {
  const { reasoningEffort: effort, thinkingBudget: budget } = reasoning;
  if (effort === undefined && budget === undefined) return body;
  if (api === 'messages') return { ...body, ...messagesFields(body, reasoning) };
  if (api === 'chat' && provider !== 'openrouter') return { ...body, reasoning_effort: effort };
  return { ...body, reasoning: { ...objectIn(body.reasoning), effort, max_tokens: budget } };
}

function messagesFields(body: JsonObject, { reasoningEffort: effort, thinkingBudget: budget }: Reasoning): JsonObject {
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  const { display } = objectIn(body.thinking);
  if (budget === undefined)
    return { thinking: { type: 'adaptive', display }, output_config: { ...objectIn(body.output_config), effort } };
  // The budget is part of the reply's, and an agent chose that without knowing of it.
  const maxTokens = Number(body.max_tokens);
  return {
    thinking: { type: 'enabled', budget_tokens: budget, display },
    max_tokens: maxTokens > budget ? maxTokens : maxTokens + budget,
  };
}

function objectIn(field: unknown): JsonObject {
  return isObject(field) ? field : {};
}
