import { isDeepStrictEqual } from 'node:util';
import type { FileState } from '../../lib/diff/changes.js';

type Manifest = Record<string, unknown>;

export interface Dependency {
  name: string;
  range: string;
}

export function isPackageJson(path: string): boolean {
  return /(^|\/)package\.json$/.test(path);
}

export function parseManifest(file: FileState | null): Manifest | undefined {
  try {
    const value: unknown = JSON.parse(file?.content.toString().replace(/^\uFEFF/, '') ?? '');
    return value !== null && typeof value === 'object' && !Array.isArray(value) ? (value as Manifest) : undefined;
  } catch {
    return undefined;
  }
}

export function stringsIn(manifest: Manifest | undefined, key: string): Map<string, string> {
  const entries = Object.entries(Object(manifest?.[key] ?? {}));
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** The patched package.json with the original's values for these keys. A broken one is left to fail the build. */
export function restoreKeys(original: FileState | null, patched: FileState, keys: readonly string[]): FileState {
  const before = parseManifest(original) ?? {};
  const after = parseManifest(patched);
  if (!after || keys.every((key) => isDeepStrictEqual(before[key], after[key]))) return patched;
  const originalValues = Object.fromEntries(keys.map((key) => [key, before[key]]));
  const text = JSON.stringify({ ...after, ...originalValues }, null, 2);
  if (original && isDeepStrictEqual(JSON.parse(text), before)) return original;
  return { ...patched, content: Buffer.from(`${text}\n`) };
}
