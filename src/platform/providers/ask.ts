import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from '@ai-sdk/provider';
import { messageOf } from '../../lib/errors.js';
import { oneLine } from '../../lib/text.js';
import { exchange } from './exchange.js';
import { isAccountFailure } from './failures.js';
import { type Model, type ModelRequest, NoReply, type Reply, requireApiKey, withoutKey } from './model.js';

export interface RetryOptions {
  /** Further requests after the first, for any cause. */
  retries: number;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onRetry(message: string): void;
}

const LONGEST_WAIT_SECONDS = 120;
/** Statuses that blame one request, so that others may still succeed. */
const OF_THE_REQUEST = [400, 403, 413, 422];
/** Settings that some models refuse, each with how an error names it. */
const OPTIONAL_SETTINGS = { temperature: /temperature/i, topP: /top.?p\b/i } as const;

type OptionalSetting = keyof typeof OPTIONAL_SETTINGS;

interface RequestFailure {
  /** Undefined when no answer came. */
  status: number | undefined;
  /** The server's or the network's own words, without the key. */
  said: string;
  /** The same for the user, with the model and the status. */
  problem: string;
  retryAfter: string | undefined;
  /** Such as a lack of credit. No retry and no other request will succeed. */
  isOfAccount: boolean;
}

/** Asks until a reply comes or the retries are spent. Throws NoReply. Neither holds the key. */
export async function ask(model: Model, wanted: ModelRequest, options: RetryOptions): Promise<Reply> {
  const key = requireApiKey(model);
  const request = { ...wanted };
  const dropped: string[] = [];
  for (let attempt = 0; ; attempt++) {
    let failure: RequestFailure;
    try {
      const reply = await exchange(model, key, request, options.timeoutSeconds);
      return { ...reply, text: withoutKey(reply.text, key), dropped: [...dropped, ...reply.dropped] };
    } catch (error) {
      failure = readFailure(error, model, key);
    }
    const refused = findRefusedSetting(failure, request);
    const mayRetry = attempt < options.retries && !failure.isOfAccount;
    if (mayRetry && refused) {
      request[refused] = undefined;
      dropped.push(refused);
    } else if (mayRetry && isTransient(failure)) {
      await waitBeforeRetry(failure, attempt, options);
    } else {
      const mayOthersSucceed = !refused && !failure.isOfAccount;
      throw new NoReply(failure.problem, mayOthersSucceed && OF_THE_REQUEST.includes(failure.status ?? 0));
    }
  }
}

function readFailure(error: unknown, model: Model, key: string | undefined): RequestFailure {
  const answer: Partial<APICallError> = APICallError.isInstance(error) ? error : {};
  const { statusCode: status, responseHeaders, responseBody = '' } = answer;
  const said = oneLine(withoutKey(messageOf(error) || responseBody || 'no message', key), 300);
  return {
    status,
    said,
    problem: status === undefined ? `${model.id}: ${said}` : `${model.id}: status ${status}: ${said}`,
    retryAfter: responseHeaders?.['retry-after'],
    isOfAccount: isAccountFailure(responseBody),
  };
}

function findRefusedSetting({ status, said }: RequestFailure, request: ModelRequest): OptionalSetting | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const names = Object.keys(OPTIONAL_SETTINGS) as OptionalSetting[];
  return names.find((name) => request[name] !== undefined && OPTIONAL_SETTINGS[name].test(said));
}

function isTransient({ status }: RequestFailure): boolean {
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

async function waitBeforeRetry(failure: RequestFailure, attempt: number, options: RetryOptions): Promise<void> {
  const seconds = waitAskedFor(failure.retryAfter) ?? Math.min(2 ** attempt, 30);
  if (seconds > LONGEST_WAIT_SECONDS)
    throw new NoReply(`${failure.problem} (it asks for a wait of ${Math.round(seconds)} s)`, false);
  options.onRetry(`${failure.problem}; retry ${attempt + 1} of ${options.retries} in ${Math.ceil(seconds)} s`);
  try {
    await sleep(seconds * 1000, undefined, { signal: options.signal });
  } catch {
    throw new NoReply('interrupted', false);
  }
}

/** Retry-After holds seconds or a date. */
function waitAskedFor(header: string | undefined): number | undefined {
  if (header === undefined) return undefined;
  const seconds = /^\s*\d+(\.\d+)?\s*$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
