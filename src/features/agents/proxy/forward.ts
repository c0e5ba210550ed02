import type { ServerResponse } from 'node:http';
import { isObject, parsedObject } from '../../../lib/json.js';
import { oneLine } from '../../../lib/text.js';
import { isAccountFailure } from '../../../platform/providers/failures.js';
import type { Model, Reasoning } from '../../../platform/providers/model.js';
import { type Prices, tokensIn } from '../../../runtime/models/prices.js';
import type { Exchange } from '../../../store/agent-runs.js';
import { adjustRequest } from './adjust.js';
import { readReply } from './inspect.js';
import { asksProviderToAct } from './provider-tools.js';
import { type AgentRequest, streamFromModel, type UpstreamReply } from './upstream.js';

export interface ModelPolicy {
  model: Model | undefined;
  /** Set in each request to that model, in place of the agent's own choice. */
  reasoning: Reasoning;
  /** Other models of the same provider that the agent may call. */
  otherModels: readonly string[];
  allowsSearch: boolean;
  prices: Prices;
  /** How long the model's server may say nothing. */
  silenceSeconds: number;
}

/** Dollars. One is shared by all runs of a command. */
export interface Budget {
  left: number;
}

/** What became of a request that has been answered. */
export interface Served {
  /** For the log. */
  exchange: Omit<Exchange, 'at' | 'method' | 'target'>;
  /** The text of the model's reply. */
  reply?: string;
}

interface Refusal {
  refused: NonNullable<Exchange['refused']>;
  message: string;
  model?: string;
}

type JsonObject = Record<string, unknown>;

const INFERENCE = /^\/v1\/(chat\/completions|completions|responses|messages|messages\/count_tokens)(\?beta=true)?$/;
const PAYMENT_REQUIRED = 402;
const ERROR_CHARACTERS = 300;

/** With a status that no client retries. */
export function refuse(response: ServerResponse, { refused, message, model }: Refusal): Served {
  const status = refused === 'budget' ? PAYMENT_REQUIRED : 403;
  sendError(response, status, 'permission_error', message);
  return { exchange: { status, refused, model } };
}

/** Passes one request on to the model with the key, if the policy and the budgets allow it, and answers the agent. */
export async function forwardToModel(
  policy: ModelPolicy,
  budgets: readonly Budget[],
  request: AgentRequest,
  response: ServerResponse,
): Promise<Served> {
  const { model, reasoning, prices, silenceSeconds } = policy;
  const body = parsedObject(request.body);
  if (!model || !body || !INFERENCE.test(request.path))
    return refuse(response, { refused: 'endpoint', message: 'only requests for a reply of the model are passed on' });
  const refusal = findRefusal(body, model, policy, budgets);
  if (refusal) return refuse(response, refusal);

  const sent = JSON.stringify(adjustRequest(body, request.path, model, reasoning));
  const reply = await streamFromModel(model, { ...request, body: sent }, response, silenceSeconds);
  const exchange = describeExchange(body, reply, model, request.path);
  if (exchange.usage) {
    const id = `${model.provider}/${exchange.model}`;
    const guess = { inputTokens: tokensIn(request.body), outputTokens: tokensIn(reply.text) };
    const cost = prices.costOf(id, exchange.usage) ?? prices.costOf(id, guess) ?? 0;
    for (const budget of budgets) budget.left -= cost;
  }
  endResponse(response, reply);
  return { exchange, reply: reply.text };
}

function findRefusal(
  body: JsonObject,
  model: Model,
  { otherModels, allowsSearch }: ModelPolicy,
  budgets: readonly Budget[],
): Refusal | undefined {
  const name = String(body.model);
  const allowed = [model.name, ...otherModels];
  const unasked = [name, ...listFallbackModels(body)].find((one) => !allowed.includes(one));
  if (unasked !== undefined)
    return { refused: 'model', message: `this run may use only ${model.name}`, model: unasked };
  if (asksProviderToAct(body) && !allowsSearch)
    return { refused: 'search', message: "tools that run at the provider's are not allowed", model: name };
  if (budgets.some(({ left }) => left <= 0)) return { refused: 'budget', message: 'the budget is spent', model: name };
  return undefined;
}

/** OpenRouter lists them by name in `models`, and Anthropic as objects in `fallbacks`. */
function listFallbackModels({ models, fallbacks }: JsonObject): string[] {
  const listed = [models ?? [], fallbacks ?? []].flat();
  return listed.map((entry) => String(isObject(entry) ? entry.model : entry));
}

function describeExchange(body: JsonObject, reply: UpstreamReply, model: Model, path: string): Served['exchange'] {
  const name = String(body.model);
  // A count of tokens is no reply of the model, and says nothing of whether there could be one.
  if (path.includes('count_tokens')) return { status: reply.status };

  const { usage, didSearch, failure } = readReply(reply.text, model.provider);
  const billable = { usage, didSearch: didSearch || asksProviderToAct(body) };
  const isOk = reply.status < 300;
  if (isOk && !failure) return { model: name, status: reply.status, ...billable };

  const said = failure ? JSON.stringify(failure.error) : reply.text;
  const statedStatus = isOk && failure ? failure.status : reply.status;
  return {
    model: name,
    status: statedStatus,
    error: oneLine(reply.breakdown ?? String(failure?.error.message ?? said), ERROR_CHARACTERS),
    ...(isAccountFailure(said) && { isOfAccount: true }),
    // A guess at what an error cost would spend the agent's budget on the provider's fault.
    ...(usage.inputTokens !== null && billable),
  };
}

/** A reply that broke off must not look whole to the agent. */
function endResponse(response: ServerResponse, { status, breakdown }: UpstreamReply): void {
  if (breakdown === undefined) response.end();
  else if (response.headersSent) response.destroy();
  else sendError(response, status, 'api_error', breakdown);
}

/** In a shape that the clients of all three APIs read. */
function sendError(response: ServerResponse, status: number, type: string, message: string): void {
  const body = { type: 'error', error: { type, message: `patchassay: ${message}` } };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
