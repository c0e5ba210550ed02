import { recordOf } from '../lib/groups.js';
import { goRegistry } from './go/modules/registry.js';
import { mavenRegistry } from './java/maven/registry.js';
import { npmRegistry } from './javascript/npm/registry.js';
import { pypiRegistry } from './python/pip/registry.js';
import type { Registry } from './registry.js';
import { crateRegistry } from './rust/cargo/registry.js';

/** By the names that case.yaml uses. */
export const REGISTRIES = {
  npm: npmRegistry,
  pypi: pypiRegistry,
  go: goRegistry,
  crate: crateRegistry,
  maven: mavenRegistry,
} satisfies Record<string, Registry>;

export type RegistryName = keyof typeof REGISTRIES;
export const REGISTRY_NAMES = Object.keys(REGISTRIES) as RegistryName[];

/** An object with a value for each registry. */
export function byRegistry<T>(valueFor: (registry: Registry) => T): Record<RegistryName, T> {
  return recordOf(REGISTRY_NAMES, (name) => valueFor(REGISTRIES[name]));
}
