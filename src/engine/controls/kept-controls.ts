import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder, entryFolder, removeEntry } from '../../platform/host/cache.js';

const KIND = 'controls';
const FILE = 'controls.json';

/** What the user's cache holds under this key. If it holds nothing, `learn` is called. What throws is not kept. */
export async function keepControls<Learnt>(key: string, learn: () => Promise<Learnt>): Promise<Learnt> {
  const folder = await cachedFolder(KIND, key, async (draft) => {
    writeFileSync(join(draft, FILE), JSON.stringify(await learn()));
  });
  return JSON.parse(readFileSync(join(folder, FILE), 'utf8'));
}

export function forgetKeptControls(key: string): Promise<void> {
  return removeEntry(entryFolder(KIND, key));
}
