import { ancestorsOf } from '../files.js';
import type { FileMode, FileState, FileTree } from './changes.js';
import { currentFile, type Draft } from './draft.js';
import { fileIn } from './folder-tree.js';
import { MAX_PATH_BYTES } from './limits.js';
import type { FileEdit } from './model.js';
import { certainLines, newSide } from './parse-hunk.js';
import { isGitFolder } from './paths.js';
import { excerpt, PatchRefused } from './result.js';

/** Linux gives up after as many. */
const MAX_HOPS = 40;

/** Judges what the sections announce, without applying them: a dropped section need not apply, yet must be safe. */
export function checkAnnouncedLinks(edits: readonly FileEdit[], tree: FileTree): void {
  const draft: Draft = new Map();
  for (const edit of edits) {
    const source = currentFile(tree, draft, edit.source) ?? fileIn(tree, edit.source);
    if (edit.action === 'delete' || edit.action === 'rename') draft.set(edit.source, null);
    if (edit.action !== 'delete') draft.set(edit.target, announcedFile(edit, source));
  }
  const copied = edits.filter((edit) => edit.action === 'copy').map((edit) => edit.source);
  checkPathsAvoidLinks(copied, tree, draft);
  checkLinks(tree, draft);
}

/** The file that the edit says it leaves. Only a symlink's content is worked out. */
function announcedFile(edit: FileEdit, source: FileState | null): FileState {
  const mode = announcedMode(edit, source);
  const written = mode === 'symlink' ? edit.hunks.flatMap((hunk) => newSide(certainLines(hunk))) : [];
  if (written.length === 0 && source) return { mode, content: source.content };
  return { mode, content: Buffer.from(written.map((line) => line.bytes).join(''), 'latin1') };
}

function announcedMode(edit: FileEdit, source: FileState | null): FileMode {
  if (edit.newMode) return edit.newMode;
  if (edit.action === 'create') return 'file';
  return source?.mode ?? edit.oldMode ?? 'file';
}

/** Refuses a finished draft that writes through a symlink, or in which a symlink has come to point outside. */
export function checkLinks(tree: FileTree, draft: Draft): void {
  checkPathsAvoidLinks(draft.keys(), tree, draft);

  const touched = [...draft].filter(
    ([path, file]) => file?.mode === 'symlink' || fileIn(tree, path)?.mode === 'symlink',
  );
  if (touched.length === 0) return;
  // Changing one link can redirect another that passes through it.
  const untouched = tree.paths().filter((path) => !draft.has(path) && fileIn(tree, path)?.mode === 'symlink');
  const redirected = untouched.filter((path) => !pointsOutside(path, tree, new Map()));
  for (const path of [...touched.map(([name]) => name), ...redirected]) {
    const target = linkTarget(tree, draft, path);
    if (target !== undefined && pointsOutside(path, tree, draft)) {
      throw new PatchRefused(
        'leaves-tree',
        `the symlink ${excerpt(path)} to ${excerpt(target)} does not end inside the project`,
      );
    }
  }
}

/** Refuses the targets that `symlink(2)` would. */
export function checkLinkTargets(draft: Draft): void {
  for (const [path, file] of draft) {
    if (file?.mode === 'symlink' && (file.content.length === 0 || file.content.length > MAX_PATH_BYTES)) {
      throw new PatchRefused('does-not-apply', `the target of the symlink ${excerpt(path)} is empty or too long`);
    }
  }
}

function checkPathsAvoidLinks(paths: Iterable<string>, tree: FileTree, draft: Draft): void {
  for (const path of paths) {
    // A folder's files are deleted to make way for a link of the same name.
    if (draft.get(path) === null && fileIn(tree, path)) continue;
    const link = ancestorsOf(path).find((ancestor) => linkTarget(tree, draft, ancestor) !== undefined);
    if (link !== undefined) {
      throw new PatchRefused('leaves-tree', `the path ${excerpt(path)} passes through the symlink ${excerpt(link)}`);
    }
  }
}

function linkTarget(tree: FileTree, draft: Draft, path: string): string | undefined {
  const file = currentFile(tree, draft, path);
  return file?.mode === 'symlink' ? file.content.toString('utf8', 0, MAX_PATH_BYTES + 1) : undefined;
}

/** Walks part by part as the kernel does: `..` after a link leaves the link's target, not the link's folder. */
function pointsOutside(link: string, tree: FileTree, draft: Draft): boolean {
  const pending = link.split('/').reverse();
  const reached: string[] = [];
  let hops = 0;
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    if (part === '' || part === '.') continue;
    if (part === '..') {
      if (reached.pop() === undefined) return true;
      continue;
    }
    if (isGitFolder(part)) return true;
    const path = reached.length === 0 ? part : `${reached.at(-1)}/${part}`;
    const target = linkTarget(tree, draft, path);
    if (target === undefined) {
      reached.push(path);
      continue;
    }
    hops++;
    if (hops > MAX_HOPS || target.startsWith('/') || target.includes('\0')) return true;
    pending.push(...target.split('/').reverse());
  }
  return false;
}
