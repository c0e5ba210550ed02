import type { Toolchain } from '../../sandbox/toolchain.js';
import { recordOf } from '../../support/groups.js';
import type { Language } from '../../support/languages.js';
import { crate } from './crate/index.js';
import type { Ecosystem } from './ecosystem.js';
import { go } from './go/index.js';
import { maven } from './maven/index.js';
import { npm } from './npm/index.js';
import { pypi } from './pypi/index.js';

/** By the names that case.yaml uses. */
export const ECOSYSTEMS = { npm, pypi, go, crate, maven } satisfies Record<string, Ecosystem>;

export type EcosystemName = keyof typeof ECOSYSTEMS;
export const ECOSYSTEM_NAMES = Object.keys(ECOSYSTEMS) as EcosystemName[];

/** C and C++ have none. */
export function ecosystemOf(language: Language): Ecosystem | undefined {
  return Object.values(ECOSYSTEMS).find(({ languages }) => languages.includes(language));
}

export function withEnvironment(toolchain: Toolchain, language: Language): Toolchain {
  return { ...toolchain, env: { ...toolchain.env, ...ecosystemOf(language)?.environment?.() } };
}

/** An object with a value for each ecosystem. */
export function byEcosystem<T>(valueFor: (ecosystem: Ecosystem) => T): Record<EcosystemName, T> {
  return recordOf(ECOSYSTEM_NAMES, (name) => valueFor(ECOSYSTEMS[name]));
}
