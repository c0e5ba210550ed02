import { readFileSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { cachedFolder } from '../../support/cache.js';
import { walk } from '../../support/files.js';
import { keyOf, sha256 } from '../../support/hash.js';
import { ECOSYSTEM_NAMES, ECOSYSTEMS } from '../ecosystems/index.js';
import { unpack } from './archive.js';
import { byDebianMirrors } from './debian.js';
import { byUrl, downloadVerified } from './download.js';
import type { Source } from './schema.js';

export interface FetchedSource {
  folder: string;
  /** Of the content, wherever it came from. For a release, its pin. */
  digest: string;
}

/** History can hold the fix, so it is never part of a source. */
export function isHistory(path: string): boolean {
  return /^\.(git|hg|svn)$/.test(basename(path));
}

/** A source as a folder on this machine, verified by its hash and downloaded at most once per user. */
export async function fetchSource(source: Source, caseFolder: string, sandbox: Sandbox): Promise<FetchedSource> {
  if (source.dir !== undefined) {
    const folder = realpathSync(resolve(caseFolder, source.dir));
    return { folder, digest: digestOfFolder(folder) };
  }
  const name = ECOSYSTEM_NAMES.find((kind) => source[kind] !== undefined);
  const releases = name && ECOSYSTEMS[name].releases;
  const [release = '', pin] = releases ? [source[name], source[releases.pin]] : [];
  const key = releases ? keyOf([name, release, pin]) : (source.sha256 as string);
  const home = await cachedFolder('sources', key, async (folder) => {
    const digest = releases ? await releases.fetch(release, pin, folder, sandbox) : await fetchArchive(source, folder);
    writeFileSync(join(folder, 'digest'), digest);
  });
  return { folder: join(home, 'tree'), digest: readFileSync(join(home, 'digest'), 'utf8') };
}

async function fetchArchive({ debian, url, sha256 = '' }: Source, folder: string): Promise<string> {
  const ways = [...(debian ? await byDebianMirrors(debian) : []), ...(url ? [byUrl(url)] : [])];
  await downloadVerified(ways, sha256, join(folder, 'archive'));
  await unpack(join(folder, 'archive'), join(folder, 'tree'));
  return sha256;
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
