import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import type { Source } from './schema.js';

/** A commit as a case names it, with the repository's mirror if there is one. */
export type SourceAt = (address: string, commit: string) => Source;

/** `mirrors` holds clones as OWNER/NAME or NAME, with or without `.git`. */
export function sourcesWith(mirrors: string | undefined): SourceAt {
  if (mirrors === undefined) return (git, commit) => ({ git, commit });
  if (!lstatIfThere(`${mirrors}/.`)?.isDirectory())
    throw new InputError('is not a folder of clones', { file: mirrors });
  return (git, commit) => ({ git, commit, mirror: findMirror(mirrors, git) });
}

/** A submodule's clone, in the folder of clones that holds `mirror`. */
export function findMirrorBeside(mirror: string, address: string): string | undefined {
  return findMirror(join(mirror, '..'), address) ?? findMirror(join(mirror, '../..'), address);
}

function findMirror(mirrors: string, address: string): string | undefined {
  const parts = address.replace(/(\.git)?\/*$/, '').split(/[/:]/);
  const names = [parts.slice(-2), parts.slice(-1)].filter((name) => name.every((part) => /[^.]/.test(part)));
  const folders = names.map((name) => resolve(mirrors, ...name));
  return folders.flatMap((folder) => [folder, `${folder}.git`]).find(isClone);
}

/** In `acme/acme`, the owner's folder has the name of a clone. */
function isClone(folder: string): boolean {
  return ['.git', 'HEAD'].some((name) => existsSync(join(folder, name)));
}
