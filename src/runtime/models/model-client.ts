import { InputError } from '../../lib/errors.js';
import { contentKey } from '../../lib/hash.js';
import { ask } from '../../platform/providers/ask.js';
import { DEFAULT_WAIT_SECONDS } from '../../platform/providers/http.js';
import { type Model, type ModelRequest, NoReply, type Reply, requireApiKey } from '../../platform/providers/model.js';
import { findReply, saveCall } from '../../store/calls.js';
import type { Database } from '../../store/database.js';
import type { Spent } from '../../store/origins.js';
import { dateOfPrices, loadPrices, type Prices, requirePrices, spentOn, tokensIn, total } from './prices.js';

export interface CallOptions {
  /** Requests at once. The default is 4. */
  concurrency?: number;
  /** Further requests after one that fails. The default is 3. */
  retries?: number;
  /** Seconds for one request. The default is 600. */
  timeout?: number;
  /** Dollars that this command may spend. */
  maxCost?: number;
  /** A price file, beside the price list and the store's. */
  prices?: string;
  /** Count what is missing and what it could cost, and send nothing. */
  dryRun?: boolean;
  /** Start no further request, and wait for those under way. */
  signal?: AbortSignal;
  onWarning?: (message: string) => void;
}

export interface CallTotals {
  /** Replies that were paid for now, and that came from the store. */
  asked: number;
  reused: number;
  /** Requests with no reply. A rerun sends just these. */
  missing: number;
  /** Dollars spent now. In a dry run, the most that the missing ones could cost. Null when it is not known. */
  cost: number | null;
  /** The date of the price list, if a price came from there. */
  pricesAsOf?: string;
  /** Why the work ended early, if it did. */
  stopped?: string;
}

export const DEFAULT_CONCURRENCY = 4;
/** A day, which is well within what a timer can count. */
const LONGEST_TIMEOUT_SECONDS = 86_400;
const MOST_FAILURES_IN_A_ROW = 10;

/** Sends each request once ever, keeps its reply at once, and stays under the cap. */
export class ModelClient {
  readonly totals: CallTotals = { asked: 0, reused: 0, missing: 0, cost: 0 };
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #warned = new Set<string>();
  /** Spent, or set aside for the requests under way. */
  #committed = 0;
  #failuresInARow = 0;

  private constructor(
    private readonly database: Database,
    private readonly prices: Prices,
    private readonly options: CallOptions,
  ) {}

  static async open(database: Database, models: readonly Model[], options: CallOptions): Promise<ModelClient> {
    const { concurrency = 1, retries = 0, timeout = 1, maxCost = 0 } = options;
    if (!(concurrency >= 1 && retries >= 0 && maxCost >= 0))
      throw new InputError('the concurrency, the retries and the cap must not be negative');
    if (!(timeout > 0 && timeout <= LONGEST_TIMEOUT_SECONDS))
      throw new InputError(`--timeout must be at most ${LONGEST_TIMEOUT_SECONDS} seconds`);
    const prices = await loadPrices(database.folder, options.prices);
    const ids = models.map(({ id }) => id);
    if (options.maxCost !== undefined) requirePrices(ids, prices);
    const client = new ModelClient(database, prices, options);
    client.totals.pricesAsOf = dateOfPrices(ids.map(prices.find));
    return client;
  }

  /** `draw` tells equal requests apart, such as the samples of one case. Undefined when no reply could be had. */
  async call(model: Model, request: ModelRequest, draw: unknown): Promise<Reply | undefined> {
    const key = contentKey([model.id, model.address, request, draw]);
    const stored = findReply(this.database, key);
    if (stored) this.totals.reused++;
    const reply = stored ?? (await this.#send(model, request, key));
    if (!reply) this.totals.missing++;
    for (const setting of reply?.dropped ?? []) this.#warn(`${model.id} does not take ${setting}, so it was left out`);
    return reply;
  }

  /** What these replies took together. */
  spentOn({ id }: Model, replies: readonly Reply[]): Spent {
    return spentOn(id, replies, total(replies.map(({ seconds }) => seconds)) ?? 0, this.prices);
  }

  /** In a dry run, counts requests that cannot be written until earlier ones are answered. */
  expect(model: Model, request: ModelRequest, count: number): void {
    this.totals.missing += count;
    this.totals.cost = total([this.totals.cost, ...Array(count).fill(this.#highestCost(model, request))]);
  }

  #highestCost({ id }: Model, { system = '', prompt, maxTokens }: ModelRequest): number | null {
    const inputTokens = tokensIn(system + prompt);
    // A provider may write a prompt to its cache unasked, which costs more than plain input.
    return this.prices.costOf(id, { inputTokens, cacheWriteTokens: inputTokens, outputTokens: maxTokens });
  }

  async #send(model: Model, request: ModelRequest, key: string): Promise<Reply | undefined> {
    const { dryRun, maxCost = Number.POSITIVE_INFINITY, signal } = this.options;
    const most = this.#highestCost(model, request);
    if (dryRun) {
      this.totals.cost = total([this.totals.cost, most]);
      return undefined;
    }
    requireApiKey(model);
    const reserved = most ?? 0;
    // Those under way mostly cost less than was set aside for them.
    while (this.#committed + reserved > maxCost && this.#underWay.size > 0) await Promise.race(this.#underWay);
    if (signal?.aborted) this.totals.stopped ??= 'interrupted';
    if (this.#committed + reserved > maxCost)
      this.totals.stopped ??= `the next request could pass the cap of $${maxCost}`;
    if (this.totals.stopped) return undefined;

    this.#committed += reserved;
    const reply = this.#receive(model, request, key, reserved);
    const settled: Promise<unknown> = Promise.allSettled([reply]).then(() => this.#underWay.delete(settled));
    this.#underWay.add(settled);
    return reply;
  }

  async #receive(model: Model, request: ModelRequest, key: string, reserved: number): Promise<Reply | undefined> {
    const { retries = 3, timeout: timeoutSeconds = DEFAULT_WAIT_SECONDS, signal } = this.options;
    try {
      const reply = await ask(model, request, {
        retries,
        timeoutSeconds,
        signal,
        onRetry: (message) => this.#warn(message),
      });
      saveCall(this.database, key, model.id, request, reply);
      const cost = this.prices.costOf(model.id, reply);
      // A reply of unknown cost counts against the cap as the most that it could be.
      this.#committed += (cost ?? reserved) - reserved;
      this.totals.asked++;
      this.totals.cost = total([this.totals.cost, cost]);
      this.#failuresInARow = 0;
      return reply;
    } catch (error) {
      if (!(error instanceof NoReply)) throw error;
      this.#committed -= reserved;
      if (error.isOfThisRequest) this.#failuresInARow++;
      if (error.isOfThisRequest && this.#failuresInARow < MOST_FAILURES_IN_A_ROW) this.#warn(error.message);
      else this.totals.stopped ??= error.message;
      return undefined;
    }
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.options.onWarning?.(message);
    this.#warned.add(message);
  }
}
