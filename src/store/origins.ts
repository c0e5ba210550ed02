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

/** How a candidate was made. Known only for those that patchassay had made. */
export interface Origin {
  /** For the report's checklist, in words that are the same for all of a system's candidates. */
  disclosures: Partial<Record<Disclosure, string>>;
}

export const ORIGINS: SignalKind<Origin> = { name: 'origin' };
