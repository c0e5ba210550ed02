import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ancestorsOf } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import type { Edit } from '../edits.js';
import { ATTACHED } from '../environment.js';

export const STAGE = '/.patchassay';

/** Mounts, and the shell lines that make the edits from them. */
export interface Staged {
  mounts: string[];
  script: string[];
}

/**
 * Edits are made inside the sandbox, never from the host: the tree may hold symlinks that patched code planted.
 * Of several edits to one path, the last counts.
 */
export function stageEdits(allEdits: readonly Edit[], stage: string): Staged {
  const edits = [...new Map(allEdits.map((edit) => [edit.path, edit])).values()];
  const parentsOf = (chosen: Edit[]): string[] => [...new Set(chosen.flatMap((edit) => ancestorsOf(edit.path)))].sort();
  const placed = edits.filter((edit) => edit.kind !== 'remove');
  const staged: Staged = { mounts: [], script: [] };
  if (edits.length === 0) return staged;

  const parents = parentsOf(placed);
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

  const files = join(stage, 'files');
  for (const folder of ['', ...parents]) {
    mkdirSync(join(files, folder));
    chmodSync(join(files, folder), 0o755);
  }
  for (const [index, edit] of placed.entries()) {
    if (edit.kind === 'write') writeStaged(join(files, edit.path), edit);
    else {
      mkdirSync(join(stage, String(index)));
      staged.mounts.push('--ro-bind', edit.from, `${STAGE}/${index}`);
      staged.script.push(`mkdir -p ${words([edit.path])}; cp -RP ${STAGE}/${index}/. ${words([edit.path])}`);
      const unwanted = (edit.except ?? []).map((path) => `${edit.path}/${path}`);
      if (unwanted.length > 0) staged.script.push(`rm -rf ${words(unwanted)}`);
    }
  }
  staged.script.push(`cp -RP ${STAGE}/files/. .`);
  // With times that differ by chance, make would sometimes generate one of these files anew from another.
  // An image may have no `touch`.
  const regular = placed.filter((edit) => edit.kind === 'write' && edit.mode !== 'symlink').map(({ path }) => path);
  if (regular.length > 1) {
    staged.script.push(
      `printf '%s\\0' ${words(regular)} | xargs -0 touch -r ${words(regular.slice(-1))} 2>/dev/null || true`,
    );
  }
  return staged;
}

export function stageAttached(files: Readonly<Record<string, string>>, stage: string): void {
  for (const [name, text] of Object.entries(files)) {
    const path = posix.relative(STAGE, `${ATTACHED}/${name}`);
    for (const folder of ancestorsOf(path).sort()) {
      if (mkdirSync(join(stage, folder), { recursive: true })) chmodSync(join(stage, folder), 0o755);
    }
    writeStaged(join(stage, path), { kind: 'write', path, mode: 'file', content: Buffer.from(text) });
  }
}

function writeStaged(path: string, { mode, content }: Edit & { kind: 'write' }): void {
  if (mode === 'symlink') symlinkSync(content, path);
  else {
    writeFileSync(path, content, { flag: 'wx' });
    chmodSync(path, mode === 'executable' ? 0o755 : 0o644);
  }
}
