import { isDeepStrictEqual } from 'node:util';
import type { FileState } from '../lib/diff/changes.js';
import { loadToml } from '../lib/documents.js';
import { distinct } from '../lib/groups.js';
import type { SettingsChange } from './test-runner.js';

type Table = Record<string, unknown>;

/** The keys that lead to a setting, from the top of the file. */
export type SettingPath = readonly Pick<RegExp, 'test'>[];

/** The patched file with the original's values for these settings. A broken one is left for its tool to refuse. */
export function restoreTomlSettings(change: SettingsChange, settings: readonly SettingPath[]): FileState {
  const patched = change.after;
  const after = parseSettings(patched);
  if (!after) return patched;
  const before = parseSettings(change.before);
  const original = change.before ?? { ...patched, content: Buffer.alloc(0) };
  try {
    const restored = settings.reduce<unknown>((table, keys) => restoreValue(before, table, keys), after);
    if (restored === after) return patched;
    if (isDeepStrictEqual(restored, before)) return original;
    return { ...patched, content: Buffer.from(loadToml().stringify(restored ?? {}, { numbersAsFloat: true })) };
  } catch {
    // Nested too deeply to compare or to write.
    return original;
  }
}

export function parseSettings(file: FileState | null): Table | undefined {
  try {
    // So that an integer and a float can be told apart when they are written again.
    return loadToml().parse(file?.content.toString() ?? '', { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}

/** `after`, with what `before` has where the keys lead. It is `after` itself when they agree there. */
function restoreValue(before: unknown, after: unknown, [key, ...deeper]: SettingPath): unknown {
  if (!key) return isDeepStrictEqual(before, after) ? after : before;
  const original = copyTable(before);
  const table = copyTable(after);
  const names = distinct([...Object.keys(original), ...Object.keys(table)]).filter((name) => key.test(name));
  let isChanged = false;
  for (const name of names) {
    const value = restoreValue(original[name], table[name], deeper);
    isChanged ||= !Object.is(value, table[name]);
    if (value === undefined) delete table[name];
    else table[name] = value;
  }
  if (!isChanged) return after;
  const heldOnlySettings = before === undefined && Object.keys(table).length === 0;
  return heldOnlySettings ? undefined : table;
}

/** Without a prototype, as the parser's are. Empty for a value that is no table. */
function copyTable(value: unknown): Table {
  const isTable = typeof value === 'object' && !Array.isArray(value);
  return Object.assign(Object.create(null), isTable ? value : undefined);
}
