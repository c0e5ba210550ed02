import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { InputError } from '../../../lib/errors.js';
import { unreadable } from '../../../lib/tables/index.js';
import type { CaseMatcher } from './case-matcher.js';
import type { Warn } from './entry.js';
import { normaliseSystem } from './system-names.js';

/** One file to read. */
export interface InputFile {
  file: string;
  /** The id that a patch file is named after. A table has none. */
  id?: string;
  /** The system of predictions that name none, before clashes are settled. */
  system: string;
  /** The absolute path of the table or folder that `system` is named after. */
  origin: string;
}

/** One path as the user gave it, and the files that it stands for. */
export interface PredictionInput {
  path: string;
  files: InputFile[];
}

const PATCH_EXTENSION = /\.(patch|diff)$/i;

/** Lists everything first, so that a mistyped path stops a run before any work is done. */
export async function listInputs(paths: readonly string[], match: CaseMatcher, warn: Warn): Promise<PredictionInput[]> {
  const inputs: PredictionInput[] = [];
  const seen = new Set<string>();
  for (const path of paths) {
    const listed = await listFiles(path, match);
    const files = listed.filter(({ file }) => !seen.has(resolve(file)));
    if (files.length < listed.length) warn(`${path}: given more than once; each file is read once`);
    for (const { file } of files) seen.add(resolve(file));
    if (files.length > 0) inputs.push({ path, files });
  }
  return inputs;
}

async function listFiles(path: string, match: CaseMatcher): Promise<InputFile[]> {
  if ((await statInput(path)).isDirectory()) {
    const files: InputFile[] = [];
    for await (const parts of listPatchFiles(path, [])) files.push(patchFile(path, parts, match));
    if (files.length > 0) return files;
    throw new InputError('this folder has no .patch or .diff file; to read a table, name the file itself', {
      file: path,
    });
  }
  // Named after its folder, so that `gpt/*.patch` reads the same as `gpt`.
  if (PATCH_EXTENSION.test(path)) return [{ ...patchFile(dirname(path), [basename(path)], match), file: path }];
  return [{ file: path, system: normaliseSystem(parse(path).name), origin: resolve(path) }];
}

/** `parts` leads from `root` to the file. A sub-folder is a system, unless it is named after a case. */
function patchFile(root: string, parts: readonly string[], match: CaseMatcher): InputFile {
  const file = join(root, ...parts);
  const folders = parts.slice(0, -1);
  let id = basename(file).replace(PATCH_EXTENSION, '');
  const parent = folders.at(-1);
  if (parent !== undefined && match(parent, { file }) !== undefined) {
    folders.pop();
    if (match(id, { file }) === undefined) id = parent;
  }
  const origin = resolve(root, ...folders);
  return { file, id, system: normaliseSystem(folders.join('/') || basename(origin) || 'patches'), origin };
}

async function* listPatchFiles(folder: string, ancestors: readonly string[]): AsyncGenerator<string[]> {
  const real = await realpath(folder);
  // A symlink can lead back up.
  if (ancestors.includes(real)) return;
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw unreadable(folder, error);
  });
  // Hidden entries include .git and the "._" files that macOS adds to archives.
  const visible = entries.filter(({ name }) => !name.startsWith('.'));
  for (const entry of visible.sort((a, b) => naturalOrder(a.name, b.name))) {
    const path = join(folder, entry.name);
    const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
    if (target.isDirectory()) {
      for await (const parts of listPatchFiles(path, [...ancestors, real])) yield [entry.name, ...parts];
    } else if (PATCH_EXTENSION.test(entry.name)) {
      yield [entry.name];
    }
  }
}

/** "x" before "x-2" before "x-10", in every locale: the order numbers the samples. */
function naturalOrder(a: string, b: string): number {
  const key = (name: string): string =>
    name.replace(PATCH_EXTENSION, '').replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  const [left, right] = key(a) === key(b) ? [a, b] : [key(a), key(b)];
  return left < right ? -1 : 1;
}

function statInput(path: string): Promise<Stats> {
  return stat(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
}
