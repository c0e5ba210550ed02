import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from '@ai-sdk/provider';
import { messageOf } from '../../lib/errors.js';
import { oneLine } from '../../lib/text.js';
import { exchange } from './exchange.js';
import { type Model, NoReply, type Reply, type Request, requireApiKey, withoutKey } from './model.js';

export interface RetryOptions {
  /** Further requests after the first, for any cause. */
  retries: number;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onRetry(message: string): void;
}

const LONGEST_WAIT_SECONDS = 120;
const OF_THE_REQUEST = [400, 403, 413, 422];
const SETTINGS = { temperature: /temperature/i, topP: /top.?p\b/i } as const;

/** Asks until a reply comes or the retries are spent. Throws NoReply. Neither holds the key. */
export async function ask(model: Model, wanted: Request, patience: RetryOptions): Promise<Reply> {
  const key = requireApiKey(model);
  const request = { ...wanted };
  const dropped: string[] = [];
  for (let attempt = 0; ; attempt++) {
    const outcome = await exchange(model, key, request, patience.timeoutSeconds).catch((error: unknown) => ({ error }));
    if (!('error' in outcome))
      return { ...outcome, text: withoutKey(outcome.text, key), dropped: [...dropped, ...outcome.dropped] };

    const {
      statusCode: status,
      responseHeaders,
      responseBody,
    } = APICallError.isInstance(outcome.error) ? outcome.error : ({} as Partial<APICallError>);
    const said = oneLine(withoutKey(messageOf(outcome.error) || responseBody || 'no message', key), 300);
    const problem = `${model.id}: ${status === undefined ? '' : `status ${status}: `}${said}`;
    const refused = (Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]).find(
      (name) => (status === 400 || status === 422) && request[name] !== undefined && SETTINGS[name].test(said),
    );
    const isPassing = status === undefined || status === 408 || status === 429 || status >= 500;
    const isOutOfCredit = /insufficient_quota/.test(responseBody ?? '');
    if (attempt >= patience.retries || isOutOfCredit || !(refused || isPassing))
      throw new NoReply(problem, !refused && OF_THE_REQUEST.includes(status ?? 0));
    if (refused) {
      request[refused] = undefined;
      dropped.push(refused);
      continue;
    }
    const seconds = waitAskedFor(responseHeaders?.['retry-after']) ?? Math.min(2 ** attempt, 30);
    if (seconds > LONGEST_WAIT_SECONDS)
      throw new NoReply(`${problem} (it asks for a wait of ${Math.round(seconds)} s)`, false);
    patience.onRetry(`${problem}; retry ${attempt + 1} of ${patience.retries} in ${Math.ceil(seconds)} s`);
    await sleep(seconds * 1000, undefined, { signal: patience.signal }).catch(() => {
      throw new NoReply('interrupted', false);
    });
  }
}

/** Retry-After holds seconds or a date. */
function waitAskedFor(header: string | undefined): number | undefined {
  if (header === undefined) return undefined;
  const seconds = /^\s*\d+(\.\d+)?\s*$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
