import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessGone } from '../../lib/files.js';
import { cacheRoot, isCacheInUse, removeEntry } from '../../platform/host/cache.js';
import { measureFolder } from '../../platform/sandbox/disk.js';

const KINDS = ['projects', 'packages', 'sources', 'locks', 'objects', 'cases', 'toolchains', 'controls'] as const;
const RECENT_MILLISECONDS = 24 * 3600 * 1000;

export interface CacheUse {
  folder: string;
  /** After pruning. */
  bytes: number;
  kinds: { kind: (typeof KINDS)[number]; entries: number; bytes: number }[];
  freedBytes: number;
  /** Entries that stayed, over the budget, because another run may be using them. */
  inUse: number;
}

/** The cache's use of the disk. With a budget, first removes what was used longest ago until the rest fits. */
export async function cache({
  budgetBytes = Number.POSITIVE_INFINITY,
}: {
  budgetBytes?: number;
} = {}): Promise<CacheUse> {
  const folder = cacheRoot();
  const entries = KINDS.flatMap((kind) =>
    (unlessGone(() => readdirSync(join(folder, kind))) ?? []).map((name) => {
      const path = join(folder, kind, name);
      return { kind, path, bytes: measureFolder(path) ?? 0, usedAt: unlessGone(() => statSync(path).mtimeMs) ?? 0 };
    }),
  ).sort((a, b) => a.usedAt - b.usedAt);
  const total = (chosen: typeof entries): number => chosen.reduce((sum, { bytes }) => sum + bytes, 0);
  const isBusy = isCacheInUse();
  const kept: typeof entries = [];
  let bytes = total(entries);
  let inUse = 0;
  for (const entry of entries) {
    const isNeeded = isBusy && Date.now() - entry.usedAt < RECENT_MILLISECONDS;
    if (bytes > budgetBytes && isNeeded) inUse++;
    if (bytes <= budgetBytes || isNeeded) kept.push(entry);
    else {
      await removeEntry(entry.path);
      bytes -= entry.bytes;
    }
  }
  const kinds = KINDS.map((kind) => {
    const own = kept.filter((entry) => entry.kind === kind);
    return { kind, entries: own.length, bytes: total(own) };
  });
  return { folder, bytes, kinds, freedBytes: total(entries) - bytes, inUse };
}
