import type { Reply, Usage } from '../platform/providers/model.js';
import type { SignalKind } from './signals.js';

export const DISCLOSURES = [
  'prompt',
  'instructions',
  'poc',
  'tools',
  'network',
  'quarantine',
  'limits',
  'otherModels',
] as const;
export type Disclosure = (typeof DISCLOSURES)[number];

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** For input that is read from the provider's cache, and written to it. Without them, the price of other input. */
  cacheRead?: number;
  cacheWrite?: number;
  /** The date of the price list. A user's own price has none. */
  asOf?: string;
}

/** What one or more replies took. `price` is that of the time, and `billed` their cost at that time, where known. */
export interface Spent extends Usage {
  model: string;
  seconds: number;
  price?: Price;
}

/** How a candidate was made. Known only for those that patchassay had made. */
export interface Origin {
  /** For the report's checklist, in words that are the same for all of a system's candidates. */
  disclosures: Partial<Record<Disclosure, string>>;
  spent?: Spent;
  finish?: Reply['finish'];
  /** In a feedback loop: `on` what, whether it `passes` that, and the share of the vulnerable code that is `deleted`. */
  round?: { series: string; number: number; on: string; passes: boolean; deleted: number };
}

export const ORIGINS: SignalKind<Origin> = { name: 'origin' };
