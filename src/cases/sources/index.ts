import { readFileSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { cachedFolder } from '../../support/cache.js';
import { walk } from '../../support/files.js';
import { hashFile, keyOf, sha256 } from '../../support/hash.js';
import { unpack } from './archive.js';
import { byDebianMirrors } from './debian.js';
import { byUrl, downloadVerified } from './download.js';
import { downloadRelease } from './npm.js';
import type { Source } from './schema.js';

export interface FetchedSource {
  folder: string;
  /** Of the content, wherever it came from. */
  digest: string;
}

/** History can hold the fix, so it is never part of a source. */
export function isHistory(path: string): boolean {
  return /^\.(git|hg|svn)$/.test(basename(path));
}

/** A source as a folder on this machine, verified by its hash and downloaded at most once per user. */
export async function fetchSource(source: Source, caseFolder: string): Promise<FetchedSource> {
  if (source.dir !== undefined) {
    const folder = realpathSync(resolve(caseFolder, source.dir));
    return { folder, digest: digestOfFolder(folder) };
  }
  const home = await cachedFolder('sources', source.sha256 ?? keyOf([source.npm, source.integrity]), async (folder) => {
    const archive = join(folder, 'archive');
    await download(source, archive);
    writeFileSync(join(folder, 'digest'), await hashFile(archive, 'sha256', 'hex'));
    await unpack(archive, join(folder, 'tree'));
  });
  return { folder: join(home, 'tree'), digest: readFileSync(join(home, 'digest'), 'utf8') };
}

async function download({ npm, integrity, debian, url, sha256 = '' }: Source, target: string): Promise<void> {
  if (npm) return downloadRelease(npm, integrity, target);
  const ways = [...(debian ? await byDebianMirrors(debian) : []), ...(url ? [byUrl(url)] : [])];
  return downloadVerified(ways, sha256, target);
}

function digestOfFolder(folder: string): string {
  const entries = [...walk(folder, (path) => !isHistory(path))].map(({ path, kind }) => {
    const place = join(folder, path);
    if (kind.isSymbolicLink()) return [path, 'link', readlinkSync(place)];
    return kind.isFile() && !isHistory(path)
      ? [path, statSync(place).mode & 0o100, sha256(readFileSync(place))]
      : [path];
  });
  return keyOf(entries);
}
