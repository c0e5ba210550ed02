import { applyHunks } from './apply-hunks.js';
import { applyBinary, damaged } from './binary.js';
import { isBlobOf } from './blobs.js';
import type { FileState, FileTree } from './changes.js';
import { currentFile, type Draft } from './draft.js';
import { fileIn } from './folder-tree.js';
import { fitReplacement } from './forms/fit-replacement.js';
import type { Spend } from './limits.js';
import type { FileEdit } from './model.js';
import { certainLines, oldSide } from './parse-hunk.js';
import { type ApplyLog, type ApplyOptions, attempt, excerpt, PatchRefused } from './result.js';

interface Workspace {
  tree: FileTree;
  draft: Draft;
  /** What the current commit's files were before it wrote to them. */
  beforeCommit: Draft;
  log: ApplyLog;
  spend: Spend;
}

/** Applies the edits in order, each to what the earlier ones left. */
export function applyEdits(
  edits: readonly FileEdit[],
  tree: FileTree,
  log: ApplyLog,
  spend: Spend,
  excuse?: ApplyOptions['excuse'],
): Draft {
  const workspace: Workspace = { tree, draft: new Map(), beforeCommit: new Map(), log, spend };
  for (const [index, edit] of edits.entries()) {
    if (edit.commit !== edits[index - 1]?.commit) workspace.beforeCommit.clear();
    const outcome = attempt(() => applyEdit(edit, workspace));
    if (!(outcome instanceof PatchRefused)) continue;
    const excused = outcome.reason === 'does-not-apply' ? excuse?.(edit) : undefined;
    if (!excused) throw explain(outcome, edit, workspace);
    log.repairs.add(excused.repair);
    log.notes.push(`dropped the section for ${excerpt(edit.source)} (line ${edit.line}): ${excused.why}`);
  }
  return workspace.draft;
}

function applyEdit(edit: FileEdit, workspace: Workspace): void {
  const source = readSource(edit, workspace);
  checkPaths(edit, source, workspace);
  if (source) checkFileType(edit, source);

  const content = newContent(edit, source, workspace);
  if (edit.action === 'delete') {
    if (!deletesEverything(edit, source, content)) throw refuse(edit, 'the file holds more than the patch deletes');
    write(edit.source, null, workspace);
    return;
  }
  if (edit.action === 'rename') write(edit.source, null, workspace);
  write(edit.target, { mode: edit.newMode ?? source?.mode ?? 'file', content }, workspace);
}

/** What the edit reads must exist, and what it brings into being must not. */
function checkPaths(edit: FileEdit, source: FileState | null, { tree, draft }: Workspace): void {
  const creates = edit.action === 'create' || (!source && startsFromNothing(edit));
  if (!creates && !source) {
    throw refuse(edit, tree.read(edit.source) === 'directory' ? 'it is a directory' : 'there is no such file');
  }
  const hasNewTarget = creates || edit.target !== edit.source;
  if (!hasNewTarget || !currentFile(tree, draft, edit.target)) return;
  if (edit.overwrites && source?.mode !== 'symlink') return;
  if (edit.form !== 'search-replace') throw refuse(edit, `${excerpt(edit.target)} already exists`);
  // One tool appends to the file, and another replaces all of it.
  if (source?.content.length) throw refuse(edit, 'it is ambiguous: its SEARCH side is empty, and the file is not');
}

function checkFileType(edit: FileEdit, source: FileState): void {
  if (!edit.oldMode) return;
  const isLink = source.mode === 'symlink';
  const expectsLink = edit.oldMode === 'symlink';
  if (isLink !== expectsLink) throw refuse(edit, isLink ? 'it is a symlink' : 'it is not a symlink');
}

function deletesEverything(edit: FileEdit, source: FileState | null, remainder: Buffer): boolean {
  if (edit.hunks.length > 0) return remainder.length === 0;
  // `git diff --irreversible-delete` leaves out the content, and an empty file has none.
  return !edit.blobs || isBlobOf(edit.blobs.old, source);
}

/** Git copies from the file as it was before the commit, even if the same commit changes it. */
function readSource(edit: FileEdit, { tree, draft, beforeCommit, spend }: Workspace): FileState | null {
  const current = currentFile(tree, draft, edit.source);
  if (edit.action !== 'copy') return current;
  if (edit.blobs && current) {
    spend(current.content.length / 16);
    if (isBlobOf(edit.blobs.old, current)) return current;
  }
  return beforeCommit.get(edit.source) ?? current;
}

/** Plain diffs may announce a new file by `@@ -0,0` alone. */
function startsFromNothing({ action, blobs, hunks }: FileEdit): boolean {
  const [hunk] = hunks;
  if (action !== 'edit' || !hunk || (blobs && !isBlobOf(blobs.old, null))) return false;
  return hunk.ranges?.old.start === 0 && oldSide(certainLines(hunk)).length === 0;
}

function newContent(edit: FileEdit, source: FileState | null, { log, spend }: Workspace): Buffer {
  const content = source && !edit.overwrites ? source.content : Buffer.alloc(0);
  if (edit.form === 'search-replace') {
    const hunks = edit.hunks.map((hunk) => fitReplacement(hunk, content, spend));
    return applyHunks(content, { ...edit, hunks }, log, spend);
  }
  if (edit.hunks.length > 0) return applyHunks(content, edit, log, spend);
  if (!edit.binary) return content;

  // Binary data has no context, so the blob ids are the only check.
  if (!edit.blobs) throw new PatchRefused('not-a-patch', 'a binary patch needs an index line');
  if (!isBlobOf(edit.blobs.old, source)) throw refuse(edit, 'the binary patch is for other content');
  const result = applyBinary(content, edit.binary, spend);
  if (edit.action !== 'delete' && !isBlobOf(edit.blobs.new, { mode: 'file', content: result })) throw damaged();
  return result;
}

function write(path: string, file: FileState | null, { tree, draft, beforeCommit }: Workspace): void {
  if (!beforeCommit.has(path)) beforeCommit.set(path, currentFile(tree, draft, path));
  draft.set(path, file);
}

function refuse(edit: FileEdit, why: string): PatchRefused {
  return new PatchRefused('does-not-apply', `section at line ${edit.line}: ${why}`);
}

function explain(refusal: PatchRefused, edit: FileEdit, { tree, draft }: Workspace): PatchRefused {
  const detail = `${excerpt(edit.source)}, ${refusal.message}`;
  const blob = edit.blobs?.old;
  const ours = [fileIn(tree, edit.source), currentFile(tree, draft, edit.source)];
  if (refusal.reason !== 'does-not-apply' || blob === undefined || ours.some((file) => isBlobOf(blob, file))) {
    return new PatchRefused(refusal.reason, detail);
  }
  return new PatchRefused(
    'base-mismatch',
    `${detail}; its index line (${blob}) shows that it was made against another base`,
  );
}
