import { createParser } from 'eventsource-parser';
import { isObject, parsedObject } from '../../../lib/json.js';
import { failureIn } from '../../../platform/providers/failures.js';
import type { Model, Usage } from '../../../platform/providers/model.js';
import { readUsage } from '../../../platform/providers/usage.js';
import { showsSearch } from './provider-tools.js';

type JsonObject = Record<string, unknown>;

/** Reads a reply, whole or as server-sent events. `failure` is an error in it, with the status that it stands for. */
export function readReply(
  text: string,
  provider: Model['provider'],
): { usage: Usage; didSearch: boolean; failure: ReturnType<typeof failureIn> } {
  const whole = parsedObject(text);
  const parts = whole ? [whole] : parseEvents(text);
  // Anthropic starts with the input's count and ends with the output's.
  const counts = parts.flatMap((part) =>
    [part.message, part.response, part].flatMap((holder) =>
      isObject(holder) && isObject(holder.usage) ? [holder.usage] : [],
    ),
  );
  const merged = Object.fromEntries(counts.flatMap(Object.entries).filter(([, value]) => value !== null));
  return {
    usage: readUsage(merged, provider),
    didSearch: parts.some(showsSearch),
    failure: parts.map(failureIn).find(Boolean),
  };
}

function parseEvents(text: string): JsonObject[] {
  const events: (JsonObject | undefined)[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(parsedObject(data)) });
  // A server may leave out the blank line after its last event.
  parser.feed(`${text}\n\n`);
  return events.filter(isObject);
}
