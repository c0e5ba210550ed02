import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { messageOf } from '../../../lib/errors.js';
import { fetchFromProvider, isSilence } from '../../../platform/providers/http.js';
import { type Model, requireApiKey, withoutKey } from '../../../platform/providers/model.js';

export interface AgentRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** Aborts when the run has ended. */
  signal: AbortSignal;
}

/** What the model's server sent, without the key. */
export interface UpstreamReply {
  status: number;
  text: string;
  /** Why it did not come whole. The status is then ours. */
  breakdown?: string;
}

/** The status of a request that we gave up on, because the run had ended. */
export const ABANDONED = 499;

/** Those that say how to read the body. Codex has one for a request whose tools are in `additional_tools`. */
const REQUEST_HEADERS =
  /^(accept|content-type|anthropic-version|anthropic-beta|openai-beta|x-openai-internal-codex-responses-lite)$/;
/** Clients time their retries by all but the first of these. */
const REPLY_HEADERS = /^(content-type|retry-after(-ms)?|x-should-retry|(x|anthropic)-ratelimit-.*)$/;

/**
 * Sends a request with the key, and hands the reply on as it arrives. The caller ends `response`. A reply is read to its
 * end even if the agent hangs up, since it is paid for.
 */
export async function streamFromModel(
  model: Model,
  { path, headers, body, signal }: AgentRequest,
  response: ServerResponse,
  silenceSeconds: number,
): Promise<UpstreamReply> {
  const key = requireApiKey(model);
  const sentHeaders = { ...pickHeaders(Object.entries(headers), REQUEST_HEADERS, key), ...loginHeaders(model, key) };
  const init = { method: 'POST', headers: sentHeaders, body, signal };
  let text = '';
  try {
    const reply = await fetchFromProvider(model.address + path.slice('/v1'.length), init, silenceSeconds);
    response.writeHead(reply.status, pickHeaders([...reply.headers], REPLY_HEADERS, key)).flushHeaders();
    for await (const lines of readWholeLines(reply)) {
      const safe = withoutKey(lines, key);
      text += safe;
      response.write(safe);
    }
    return { status: reply.status, text };
  } catch (error) {
    if (signal.aborted) return { status: ABANDONED, text, breakdown: 'the run ended before the reply did' };
    if (isSilence(error)) return { status: 504, text, breakdown: `the model was silent for ${silenceSeconds} s` };
    return { status: 502, text, breakdown: `the connection to the model failed: ${withoutKey(messageOf(error), key)}` };
  }
}

/** A chunk could end in the middle of the key, and a line cannot. */
async function* readWholeLines({ body }: Response): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const end = chunk.lastIndexOf('\n') + 1;
    if (end > 0) {
      yield rest + chunk.slice(0, end);
      rest = '';
    }
    rest += chunk.slice(end);
  }
  yield rest;
}

function pickHeaders(headers: [string, unknown][], names: RegExp, key: string | undefined): Record<string, string> {
  const picked = headers.filter(([name]) => names.test(name));
  return Object.fromEntries(picked.map(([name, value]) => [name, withoutKey(String(value), key)]));
}

function loginHeaders({ provider }: Model, key: string | undefined): Record<string, string> {
  if (!key) return {};
  return provider === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` };
}
