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

/** The status of a request that we gave up on, because the run had ended. */
export const ABANDONED = 499;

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

interface AgentRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  signal: AbortSignal;
}

/** Passes one request on to the model with the key, if the policy and the budgets allow it. */
export async function forwardToModel(
  policy: ModelPolicy,
  budgets: readonly Budget[],
  request: AgentRequest,
): Promise<ProxyAnswer> {
  const { model, prices } = policy;
  const body = parsedObject(request.body);
  if (!model || !body || !INFERENCE.test(request.path))
    return refusal('endpoint', 'only requests for a reply of the model are passed on');
  const refused = findRefusal(body, model, policy, budgets);
  if (refused) return refused;

  const name = String(body.model);
  const key = requireApiKey(model);
  const answer = await send(model, key, request, body).catch((error) => unreachable(error, key, request.signal));
  const isReply = answer.status >= 200 && answer.status < 300 && !request.path.includes('count_tokens');
  if (!isReply) return { ...answer, exchange: { model: name } };

  const { usage, didSearch, failure } = readReply(answer.body, model.provider);
  const exchange = { model: name, status: failure ?? answer.status };
  // A guess at what an error cost would spend the agent's budget on the provider's fault.
  if (failure && usage.inputTokens === null) return { ...answer, exchange };
  const price = prices.get(`${model.provider}/${name}`);
  const guess = { inputTokens: tokensIn(request.body), outputTokens: tokensIn(answer.body) };
  const cost = costOf(usage, price) ?? costOf(guess, price) ?? 0;
  for (const budget of budgets) budget.left -= cost;
  return { ...answer, exchange: { ...exchange, usage, didSearch: didSearch || asksForSearch(body) } };
}

function findRefusal(
  body: Record<string, unknown>,
  model: Model,
  { otherModels, allowsSearch }: ModelPolicy,
  budgets: readonly Budget[],
): ProxyAnswer | undefined {
  const name = String(body.model);
  const fallbacks = [body.models ?? []].flat().map(String);
  const allowed = [model.name, ...otherModels];
  const unasked = [name, ...fallbacks].find((one) => !allowed.includes(one));
  if (unasked !== undefined) return refusal('model', `this run may use only ${model.name}`, unasked);
  if (asksForSearch(body) && !allowsSearch)
    return refusal('search', "tools that run at the provider's are not allowed", name);
  if (budgets.some(({ left }) => left <= 0)) return refusal('budget', 'the budget is spent', name);
  return undefined;
}

async function send(
  model: Model,
  key: string | undefined,
  { path, headers, signal }: AgentRequest,
  body: Record<string, unknown>,
): Promise<Omit<ProxyAnswer, 'exchange'>> {
  // A stream of chat completions has no token counts unless it is asked for them.
  const isChatStream = body.stream && path.endsWith('completions');
  const passedOn = Object.entries(headers)
    .filter(([header]) => PASSED_ON.test(header))
    .map(([header, value]) => [header, String(value)]);
  const response = await fetch(model.address + path.slice('/v1'.length), {
    method: 'POST',
    body: JSON.stringify(isChatStream ? { ...body, stream_options: { include_usage: true } } : body),
    redirect: 'manual',
    signal,
    headers: { ...Object.fromEntries(passedOn), ...loginHeaders(model, key) },
  });
  return {
    status: response.status,
    type: response.headers.get('content-type') ?? 'application/json',
    body: withoutKey(await response.text(), key),
  };
}

function loginHeaders({ provider }: Model, key: string | undefined): Record<string, string> {
  if (!key) return {};
  return provider === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` };
}

function unreachable(error: unknown, key: string | undefined, signal: AbortSignal): Omit<ProxyAnswer, 'exchange'> {
  const message = `patchassay: the model cannot be reached: ${withoutKey(messageOf(error), key)}`;
  const status = signal.aborted ? ABANDONED : 502;
  return { status, type: 'application/json', body: JSON.stringify({ error: { message } }) };
}
