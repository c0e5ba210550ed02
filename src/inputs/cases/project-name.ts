import { basename } from 'node:path';
import { REGISTRY_NAMES } from '../../languages/registries.js';
import type { Case } from './schema.js';

/** What people call a case's project: the rest of a folder's name such as `zlib-CVE-2022-37434`, or else its source's. */
export function nameProject({ id, folder, source }: Pick<Case, 'id' | 'folder' | 'source'>): string | undefined {
  const suffix = `-${id}`;
  const folderName = basename(folder);
  if (folderName.endsWith(suffix)) return folderName.slice(0, -suffix.length);

  const release = REGISTRY_NAMES.map((name) => source[name]).find(Boolean) ?? source.debian;
  if (release) return release.slice(0, release.lastIndexOf('@'));
  if (source.git) return basename(source.git, '.git').replace(/^\.+$/, '') || undefined;
  if (source.url) return basename(new URL(source.url).pathname);
  return source.workdir && basename(source.workdir);
}
