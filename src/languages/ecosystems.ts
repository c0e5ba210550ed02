import { recordOf } from '../lib/groups.js';
import type { Toolchain } from '../platform/toolchains/host.js';
import { go } from './go/modules/index.js';
import { maven } from './java/maven/index.js';
import { npm } from './javascript/npm/index.js';
import type { Language } from './language.js';
import type { Ecosystem } from './package-manager.js';
import { pypi } from './python/pip/index.js';
import { crate } from './rust/cargo/index.js';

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
