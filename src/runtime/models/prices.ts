import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../lib/errors.js';
import { sum } from '../../lib/stats/summaries.js';
import { readYaml } from '../../lib/tables/yaml-file.js';
import type { Usage } from '../../platform/providers/model.js';
import type { Price, Spent } from '../../store/origins.js';
import { loadPriceList } from './price-list.js';

/** The user's own prices, by model. */
export type OwnPrices = ReadonlyMap<string, Price>;

/** The user's own prices, over the price list. */
export interface Prices {
  find(id: string): Price | undefined;
  /** Of one reply. Null when the tokens or the price are not known, and the provider did not say either. */
  costOf(id: string, usage: Usage): number | null;
}

/** On the low side, so that an estimate errs upwards. */
const BYTES_A_TOKEN = 2.5;
const FILE = 'prices.yaml';
const dollars = z.number('must be a number of dollars').min(0, 'must not be negative');
const priceSchema = z.strictObject({
  input: dollars,
  output: dollars,
  cache_read: dollars.optional(),
  cache_write: dollars.optional(),
});
const pricesSchema = z.record(z.string(), priceSchema).nullable();

async function readPrices(file: string): Promise<[string, Price][]> {
  const { value } = await readYaml(file, pricesSchema, Object.keys(priceSchema.shape));
  return Object.entries(value ?? {}).map(([id, { input, output, cache_read: cacheRead, cache_write: cacheWrite }]) => [
    id,
    { input, output, cacheRead, cacheWrite },
  ]);
}

/** The store's own prices also apply to what was paid for before they were written. */
export async function readStorePrices(store: string): Promise<OwnPrices> {
  return new Map(existsSync(join(store, FILE)) ? await readPrices(join(store, FILE)) : []);
}

export async function loadPrices(store: string, file: string | undefined): Promise<Prices> {
  const named = file === undefined ? [] : await readPrices(file);
  const own = new Map([...named, ...(await readStorePrices(store))]);
  const list = await loadPriceList();
  return {
    find: (id) => own.get(id) ?? list.find(id),
    costOf: (id, usage) => costAt(own.get(id), usage) ?? usage.billed ?? list.costOf(id, usage),
  };
}

/** For a spending cap. */
export function requirePrices(ids: readonly string[], prices: Prices): void {
  const unpriced = ids.find((id) => !prices.find(id));
  if (unpriced)
    throw new InputError(
      `a spending cap needs the price of ${unpriced}; put "${unpriced}: { input: 1, output: 5 }" in a file for --prices`,
    );
}

/** The earliest date of the price list among these prices. Undefined if none of them comes from the list. */
export function dateOfPrices(prices: readonly (Price | undefined)[]): string | undefined {
  return prices.flatMap((price) => price?.asOf ?? []).sort()[0];
}

function costAt(price: Price | undefined, usage: Usage): number | null {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  if (!price || inputTokens === null || outputTokens === null) return null;
  const uncached = (inputTokens - cacheReadTokens - cacheWriteTokens) * price.input;
  const read = cacheReadTokens * (price.cacheRead ?? price.input);
  const written = cacheWriteTokens * (price.cacheWrite ?? price.input);
  return (uncached + read + written + outputTokens * price.output) / 1e6;
}

/** For text that no provider has counted. */
export function tokensIn(text: string): number {
  return Buffer.byteLength(text) / BYTES_A_TOKEN;
}

/** What these replies took together. Each is priced alone, by its own model and the length of its own prompt. */
export function spentOn(
  model: string,
  replies: readonly (Usage & { model?: string })[],
  seconds: number,
  prices: Prices,
): Spent {
  const billed = total(replies.map((reply) => prices.costOf(reply.model ?? model, reply)));
  const cacheReadTokens = sum(replies.map((reply) => reply.cacheReadTokens ?? 0));
  const cacheWriteTokens = sum(replies.map((reply) => reply.cacheWriteTokens ?? 0));
  return {
    model,
    inputTokens: total(replies.map(({ inputTokens }) => inputTokens)),
    outputTokens: total(replies.map(({ outputTokens }) => outputTokens)),
    ...(cacheReadTokens > 0 && { cacheReadTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    seconds,
    ...(billed !== null && { billed }),
    price: prices.find(model),
  };
}

/** At the store's price, or else at that of the time. An older store's records may have a price and no `billed`. */
export function costNow(spent: Spent, prices: OwnPrices): number | null {
  return costAt(prices.get(spent.model), spent) ?? spent.billed ?? costAt(spent.price, spent);
}

/** An unknown part makes the whole unknown. */
export function total(parts: readonly (number | null | undefined)[]): number | null {
  return parts.reduce<number | null>(
    (sum, part) => (sum === null || part === null || part === undefined ? null : sum + part),
    0,
  );
}
