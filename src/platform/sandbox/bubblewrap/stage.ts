import { posix, resolve } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { ancestorsOf } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import type { Edit } from '../edits.js';
import { ATTACHED } from '../environment.js';
import type { StageEntries } from './stage-folders.js';

export const STAGE = '/.patchassay';

/** Even the longest paths stay within the kernel's limit on arguments. */
const PATHS_AT_ONCE = 400;
const FOLDER = { mode: 'folder' } as const;

/** Files and mounts, and the shell lines that make the edits from them. */
export interface Staged {
  entries: StageEntries;
  mounts: string[];
  script: string[];
}

/**
 * Edits are made inside the sandbox, never from the host: the tree may hold symlinks that patched code planted.
 * Of several edits to one path, the last counts.
 */
export function stageEdits(allEdits: readonly Edit[]): Staged {
  const edits = [...new Map(allEdits.map((edit) => [edit.path, edit])).values()];
  const parentsOf = (chosen: Edit[]): string[] => [...new Set(chosen.flatMap((edit) => ancestorsOf(edit.path)))].sort();
  const placed = edits.filter((edit) => edit.kind !== 'remove');
  const staged: Staged = { entries: new Map(), mounts: [], script: [] };
  if (edits.length === 0) return staged;

  const parents = parentsOf(placed);
  requireFolders(parents, placed);
  const replaced = edits.filter((edit) => !(edit.kind === 'copy-folder' && edit.merges));
  const words = (paths: string[]): string => paths.map((path) => quote(`./${path}`)).join(' ');
  staged.script.push(
    `for p in . ${words(parents)}; do`,
    '  if [ -L "$p" ] || [ -f "$p" ]; then rm -f "$p"; elif [ -d "$p" ] && ! [ -w "$p" -a -x "$p" ]; then chmod u+rwx "$p"; fi',
    'done',
    `set -- ${words(replaced.map((edit) => edit.path))}`,
    // A check's files are mostly new, and then no program need start.
    `for p; do if [ -e "$p" ] || [ -L "$p" ]; then printf '%s\\0' "$@" | xargs -0 rm -rf; break; fi; done`,
  );
  // As git does, drop the folders that removing their last file left empty. Our own stay.
  const removed = edits.filter(({ kind, path }) => kind === 'remove' && !path.startsWith('.patchassay/'));
  const emptied = parentsOf(removed).reverse();
  if (emptied.length > 0) staged.script.push(`printf '%s\\0' ${words(emptied)} | xargs -0 rmdir 2>/dev/null || true`);

  staged.entries.set('files', FOLDER);
  for (const folder of parents) staged.entries.set(`files/${folder}`, FOLDER);
  for (const [index, edit] of placed.entries()) {
    if (edit.kind === 'write') staged.entries.set(`files/${edit.path}`, edit);
    else {
      staged.entries.set(String(index), FOLDER);
      staged.mounts.push('--ro-bind', resolve(edit.from), `${STAGE}/${index}`);
      staged.script.push(`mkdir -p ${words([edit.path])}; cp -RP ${STAGE}/${index}/. ${words([edit.path])}`);
      const unwanted = (edit.except ?? []).map((path) => `${edit.path}/${path}`);
      if (unwanted.length > 0) staged.script.push(`rm -rf ${words(unwanted)}`);
    }
  }
  staged.script.push(`cp -RP ${STAGE}/files/. .`);
  // With times that differ by chance, make would sometimes generate one of these files anew from another.
  // An image may have no `touch`.
  const regular = placed.filter((edit) => edit.kind === 'write' && edit.mode !== 'symlink').map(({ path }) => path);
  for (let first = 0; first < regular.length - 1; first += PATHS_AT_ONCE) {
    const some = regular.slice(first, first + PATHS_AT_ONCE);
    staged.script.push(`touch -c -r ${words(regular.slice(-1))} ${words(some)} 2>/dev/null || true`);
  }
  return staged;
}

/** The host would follow a staged symlink in order to write what lies below it. */
function requireFolders(parents: readonly string[], placed: readonly Edit[]): void {
  const folders = new Set(parents);
  const clash = placed.find(({ kind, path }) => kind === 'write' && folders.has(path));
  if (clash) throw new MachineError('sandbox-failed', `${clash.path} would be both a file and a folder`);
}

export function stageAttached(files: Readonly<Record<string, string>>, entries: StageEntries): void {
  for (const [name, text] of Object.entries(files)) {
    const path = posix.relative(STAGE, `${ATTACHED}/${name}`);
    for (const folder of ancestorsOf(path).sort()) entries.set(folder, FOLDER);
    entries.set(path, { mode: 'file', content: Buffer.from(text) });
  }
}
