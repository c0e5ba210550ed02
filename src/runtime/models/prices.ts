import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../lib/errors.js';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { readYaml } from '../../lib/tables/yaml-file.js';
import type { Model, Usage } from '../../platform/providers/model.js';
import type { Price, Spent } from '../../store/origins.js';

export type Prices = ReadonlyMap<string, Price>;

/** On the low side, so that an estimate errs upwards. */
const BYTES_A_TOKEN = 2.5;
const FILE = 'prices.yaml';
const dollars = z.number('must be a number of dollars').min(0, 'must not be negative');
const pricesSchema = z.record(z.string(), z.strictObject({ input: dollars, output: dollars })).nullable();

async function readPrices(file: string): Promise<[string, Price][]> {
  return Object.entries((await readYaml(file, pricesSchema, ['input', 'output'])).value ?? {});
}

/** The store's own prices also apply to what was paid for before they were written. */
export async function readStorePrices(store: string): Promise<Prices> {
  return new Map(existsSync(join(store, FILE)) ? await readPrices(join(store, FILE)) : []);
}

export async function loadPrices(store: string, file: string | undefined): Promise<Prices> {
  const own = file === undefined ? [] : await readPrices(file);
  return new Map([...(await readPrices(join(PACKAGE_ROOT, FILE))), ...own, ...(await readStorePrices(store))]);
}

/** For a spending cap. */
export function requirePrices(models: readonly Model[], prices: Prices): void {
  const unpriced = models.find(({ id }) => !prices.has(id));
  if (unpriced)
    throw new InputError(
      `a spending cap needs the price of ${unpriced.id}; put "${unpriced.id}: { input: 1, output: 5 }" in a file for --prices`,
    );
}

/** Null when the tokens or the price are not known, and the provider did not say either. */
export function costOf({ inputTokens, outputTokens, billed }: Usage, price: Price | undefined): number | null {
  if (price && inputTokens !== null && outputTokens !== null)
    return (inputTokens * price.input + outputTokens * price.output) / 1e6;
  return billed ?? null;
}

/** For text that no provider has counted. */
export function tokensIn(text: string): number {
  return Buffer.byteLength(text) / BYTES_A_TOKEN;
}

/** What these replies took together. */
export function spentOn(model: string, replies: readonly Usage[], seconds: number, prices: Prices): Spent {
  const billed = total(replies.map((reply) => reply.billed));
  return {
    model,
    inputTokens: total(replies.map(({ inputTokens }) => inputTokens)),
    outputTokens: total(replies.map(({ outputTokens }) => outputTokens)),
    seconds,
    ...(billed !== null && { billed }),
    price: prices.get(model),
  };
}

export function costNow(spent: Spent, prices: Prices): number | null {
  return costOf(spent, prices.get(spent.model) ?? spent.price);
}

/** An unknown part makes the whole unknown. */
export function total(parts: readonly (number | null | undefined)[]): number | null {
  return parts.reduce<number | null>(
    (sum, part) => (sum === null || part === null || part === undefined ? null : sum + part),
    0,
  );
}
