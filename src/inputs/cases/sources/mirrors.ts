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
  return (git, commit) => {
    const parts = git.replace(/(\.git)?\/*$/, '').split(/[/:]/);
    const names = [join(...parts.slice(-2)), join(...parts.slice(-1))].flatMap((name) => [name, `${name}.git`]);
    return { git, commit, mirror: names.map((name) => resolve(mirrors, name)).find(existsSync) };
  };
}
