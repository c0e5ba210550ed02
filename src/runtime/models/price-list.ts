import type { ModelPrice, Usage as PricedUsage, Provider } from '@pydantic/genai-prices';
import { once } from '../../lib/memo.js';
import type { Usage } from '../../platform/providers/model.js';
import type { Price } from '../../store/origins.js';

/** The providers' list prices, from the genai-prices package. Models are named as `PROVIDER/NAME`. */
export interface PriceList {
  /** The rates for a short prompt. */
  find(id: string): Price | undefined;
  /** Of one reply, since a long prompt has higher rates. Null when the tokens or the model are not known. */
  costOf(id: string, usage: Usage): number | null;
}

/** A compatible server has no list price, whichever model it serves. */
const LISTED_PROVIDERS = ['anthropic', 'openai', 'openrouter'];

export const loadPriceList = once(async (): Promise<PriceList> => {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const asOf = findNewestDate(LISTED_PROVIDERS.flatMap((providerId) => findProvider({ providerId }) ?? []));
  const calculate = (id: string, usage: PricedUsage): ReturnType<typeof calcPrice> => {
    const [providerId = '', ...name] = id.split('/');
    return LISTED_PROVIDERS.includes(providerId) ? calcPrice(usage, name.join('/'), { providerId }) : null;
  };
  return {
    find(id) {
      const listed = calculate(id, {});
      return listed ? { ...baseRates(listed.model_price), asOf } : undefined;
    },
    costOf(id, { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens }) {
      if (inputTokens === null || outputTokens === null) return null;
      const listed = calculate(id, {
        input_tokens: inputTokens,
        output_tokens: outputTokens,
        cache_read_tokens: cacheReadTokens,
        cache_write_tokens: cacheWriteTokens,
        cache_write_1h_tokens: cacheWrite1hTokens,
      });
      return listed?.total_price ?? null;
    },
  };
});

function baseRates(rates: ModelPrice): Price {
  const base = (name: string): number | undefined => {
    const rate = rates[name];
    return typeof rate === 'object' ? rate.base : rate;
  };
  return {
    input: base('input_mtok') ?? 0,
    output: base('output_mtok') ?? 0,
    cacheRead: base('cache_read_mtok'),
    cacheWrite: base('cache_write_mtok'),
  };
}

/** The package states no date of its own. It is at least as new as its latest change of a price that has come into force. */
function findNewestDate(providers: readonly Provider[]): string | undefined {
  const today = new Date().toISOString().slice(0, 10);
  const models = providers.flatMap(({ models }) => models);
  const changes = models.flatMap(({ prices, price_variants: variants = [] }) =>
    Array.isArray(prices) ? [...prices, ...variants] : variants,
  );
  const dates = changes.flatMap(({ constraint }) => (constraint?.type === 'start_date' ? constraint.start_date : []));
  return dates
    .filter((date) => date <= today)
    .sort()
    .at(-1);
}
