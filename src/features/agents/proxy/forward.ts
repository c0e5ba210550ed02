import type { IncomingHttpHeaders } from 'node:http';
import { messageOf } from '../../../lib/errors.js';
import { parsedObject } from '../../../lib/json.js';
import { type Model, requireApiKey, withoutKey } from '../../../platform/providers/model.js';
import { costOf, type Prices, tokensIn } from '../../../runtime/models/prices.js';
import type { Exchange } from '../../../store/agent-runs.js';
import { asksForSearch, readReply } from './inspect.js';

export interface ModelPolicy {
  model: Model | undefined;
  /** Other models of the same provider that the agent may call. */
  otherModels: readonly string[];
  allowsSearch: boolean;
  prices: Prices;
}

/** Dollars. One is shared by all runs of a command. */
export interface Budget {
  left: number;
}

export interface ProxyAnswer {
  status: number;
  type: string;
  body: string;
  /** For the log. A status here is that of an error under status 200. */
  exchange: Pick<Exchange, 'status' | 'refused' | 'model' | 'usage' | 'didSearch'>;
}

const INFERENCE = /^\/v1\/(chat\/completions|completions|responses|messages|messages\/count_tokens)(\?beta=true)?$/;
const PASSED_ON = /^(accept|content-type|anthropic-version|anthropic-beta|openai-beta)$/;

/** In a shape that the clients of both APIs read, and with a status that none of them retries. */
export function refusal(refused: NonNullable<Exchange['refused']>, message: string, model?: string): ProxyAnswer {
  const body = JSON.stringify({
    type: 'error',
    error: { type: 'permission_error', message: `patchassay: ${message}` },
  });
  return { status: refused === 'budget' ? 402 : 403, type: 'application/json', body, exchange: { refused, model } };
}

/** Passes one request on to the model with the key, if the policy and the purses allow it. */
export async function forwardToModel(
  { model, otherModels, allowsSearch, prices }: ModelPolicy,
  purses: readonly Budget[],
  request: { path: string; headers: IncomingHttpHeaders; body: string; signal: AbortSignal },
): Promise<ProxyAnswer> {
  const { path, headers, signal } = request;
  const body = parsedObject(request.body);
  if (!model || !body || !INFERENCE.test(path))
    return refusal('endpoint', 'only requests for a reply of the model are passed on');
  const name = String(body.model);
  const unasked = [name, ...[body.models ?? []].flat().map(String)].find(
    (one) => one !== model.name && !otherModels.includes(one),
  );
  if (unasked !== undefined) return refusal('model', `this run may use only ${model.name}`, unasked);
  const searches = asksForSearch(body);
  if (searches && !allowsSearch) return refusal('search', "tools that run at the provider's are not allowed", name);
  if (purses.some(({ left }) => left <= 0)) return refusal('budget', 'the budget is spent', name);

  // A stream of chat completions has no token counts unless it is asked for them.
  const counted =
    body.stream && path.endsWith('completions') ? { ...body, stream_options: { include_usage: true } } : body;
  const key = requireApiKey(model);
  const login = key && (model.provider === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` });
  const own = Object.entries(headers).flatMap(([header, value]) =>
    PASSED_ON.test(header) ? [[header, String(value)]] : [],
  );
  try {
    const response = await fetch(model.address + path.slice('/v1'.length), {
      method: 'POST',
      body: JSON.stringify(counted),
      redirect: 'manual',
      signal,
      headers: { ...Object.fromEntries(own), ...login },
    });
    const text = withoutKey(await response.text(), key);
    const answer = {
      status: response.status,
      type: response.headers.get('content-type') ?? 'application/json',
      body: text,
    };
    if (!response.ok || path.includes('count_tokens')) return { ...answer, exchange: { model: name } };
    const { usage, didSearch, failure } = readReply(text, model.provider);
    const exchange = { model: name, status: failure ?? response.status };
    // A guess at what an error cost would spend the agent's budget on the provider's fault.
    if (failure && usage.inputTokens === null) return { ...answer, exchange };
    const price = prices.get(`${model.provider}/${name}`);
    const guess = { inputTokens: tokensIn(request.body), outputTokens: tokensIn(text) };
    for (const budget of purses) budget.left -= costOf(usage, price) ?? costOf(guess, price) ?? 0;
    return { ...answer, exchange: { ...exchange, usage, didSearch: didSearch || searches } };
  } catch (error) {
    const failure = {
      error: { message: `patchassay: the model cannot be reached: ${withoutKey(messageOf(error), key)}` },
    };
    return {
      status: signal.aborted ? 499 : 502,
      type: 'application/json',
      body: JSON.stringify(failure),
      exchange: { model: name },
    };
  }
}
