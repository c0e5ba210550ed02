import { isObject, parsedObject } from '../../../lib/json.js';
import type { Model, Usage } from '../../../platform/providers/model.js';
import { failureIn, usageIn } from '../../../platform/providers/wire.js';

/** Tools that run at the provider's, and can reach the web from there. */
const PROVIDER_TOOL = /^(web_search|web_fetch|mcp|code_interpreter|code_execution|openrouter:)/;
const SEARCHED = /^(web_search_call|web_search_tool_result|web_fetch_tool_result|url_citation)$/;

/** Whether a request asks the provider to look something up. */
export function asksForSearch(body: Record<string, unknown>): boolean {
  const listed = (name: string): Record<string, unknown>[] =>
    Array.isArray(body[name]) ? body[name].filter(isObject) : [];
  return (
    listed('tools').some(({ type }) => PROVIDER_TOOL.test(String(type))) ||
    listed('plugins').some(({ id }) => id === 'web') ||
    listed('mcp_servers').length > 0 ||
    isObject(body.web_search_options)
  );
}

/** Reads a reply, whole or as server-sent events. `failure` is the status that an error in it stands for. */
export function readReply(
  text: string,
  provider: Model['provider'],
): { usage: Usage; didSearch: boolean; failure: number | undefined } {
  const whole = parsedObject(text);
  const events = text
    .split('\n')
    .map((line) => (line.startsWith('data:') ? parsedObject(line.slice('data:'.length)) : undefined));
  const parts = whole ? [whole] : events.filter((event) => event !== undefined);
  // Anthropic starts with the input's count and ends with the output's.
  const counts = parts.flatMap((part) =>
    [part.message, part.response, part].flatMap((holder) =>
      isObject(holder) && isObject(holder.usage) ? [holder.usage] : [],
    ),
  );
  const merged = Object.fromEntries(counts.flatMap(Object.entries).filter(([, value]) => value !== null));
  const types = JSON.stringify(parts).matchAll(/(?<!\\)"type":"(\w+)"/g);
  return {
    usage: usageIn(merged, provider),
    didSearch: [...types].some(([, type = '']) => SEARCHED.test(type)),
    failure: parts.map(failureIn).find(Boolean)?.status,
  };
}
