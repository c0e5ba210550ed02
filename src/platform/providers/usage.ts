import { isObject } from '../../lib/json.js';
import type { Model, Usage } from './model.js';

type JsonObject = Record<string, unknown>;
type CacheUsage = Pick<Usage, 'cacheReadTokens' | 'cacheWriteTokens' | 'cacheWrite1hTokens'>;

/** Reads the `usage` of a reply of Messages, Chat Completions or Responses. */
export function readUsage(counts: JsonObject, provider: Model['provider']): Usage {
  const usage: Usage = {
    ...readInput(counts),
    outputTokens: asCount(counts.completion_tokens ?? counts.output_tokens),
  };
  const billed = asCount(counts.cost);
  if (provider === 'openrouter' && billed !== null) usage.billed = billed;
  return usage;
}

function readInput(counts: JsonObject): Pick<Usage, 'inputTokens'> & CacheUsage {
  const stated = asCount(counts.prompt_tokens ?? counts.input_tokens);
  if (stated === null) return { inputTokens: null };

  const details = [counts.prompt_tokens_details, counts.input_tokens_details].find(isObject) ?? {};
  const read = asCount(details.cached_tokens ?? counts.cache_read_input_tokens) ?? 0;
  const written = asCount(details.cache_write_tokens ?? counts.cache_creation_input_tokens) ?? 0;
  const lifetimes = isObject(counts.cache_creation) ? counts.cache_creation : {};
  const writtenForAnHour = Math.min(written, asCount(lifetimes.ephemeral_1h_input_tokens) ?? 0);
  // Messages counts cached input apart, whoever serves it. The other two APIs count it as part of the input.
  const isCountedApart = counts.prompt_tokens === undefined && counts.input_tokens_details === undefined;
  return {
    inputTokens: isCountedApart ? stated + read + written : Math.max(stated, read + written),
    ...(read > 0 && { cacheReadTokens: read }),
    ...(written > 0 && { cacheWriteTokens: written }),
    ...(writtenForAnHour > 0 && { cacheWrite1hTokens: writtenForAnHour }),
  };
}

function asCount(value: unknown): number | null {
  return typeof value === 'number' && value >= 0 ? value : null;
}
