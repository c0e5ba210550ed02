import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_STORE } from './database.js';

/** The folder in a store that holds a store for each transform. */
export const TRANSFORMED = 'transformed';

const NAMES = ['store.sqlite', 'store.sqlite-wal', 'store.sqlite-shm', 'store.sqlite-journal', 'prices.yaml'];

/** What no output may replace, whether it exists yet or not. */
export function filesOfStore(store = DEFAULT_STORE): string[] {
  const nested = join(store, TRANSFORMED);
  const folders = [store, ...(existsSync(nested) ? readdirSync(nested).map((name) => join(nested, name)) : [])];
  return folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
}
