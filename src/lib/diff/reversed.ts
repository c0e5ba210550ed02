import { applyEdits } from './apply-edits.js';
import { isBlobOf } from './blobs.js';
import type { FileTree } from './changes.js';
import { fileIn } from './folder-tree.js';
import type { Spend } from './limits.js';
import type { FileEdit, Hunk } from './model.js';
import { certainLines } from './parse-hunk.js';
import { attempt, newApplyLog, PatchRefused } from './result.js';

const OPPOSITE_SIGN = { ' ': ' ', '+': '-', '-': '+' } as const;
const OPPOSITE_ACTION = { edit: 'edit', rename: 'rename', create: 'delete', delete: 'create', copy: 'delete' } as const;

/** Only ever a diagnosis: the tree that results is thrown away. */
export function appliesBackwards(edits: readonly FileEdit[], tree: FileTree, spend: Spend): boolean {
  const outcome = attempt(() => {
    const isDone = (edit: FileEdit): boolean => resultIsPresent(edit, tree, spend);
    const canShowReversal = (edit: FileEdit): boolean =>
      isDone(edit) || edit.action === 'rename' || edit.hunks.some(isCheckableBackwards);
    if (!edits.some(canShowReversal)) return false;

    // Binary data cannot be inverted, so its result must be in the tree already.
    const binary = edits.filter((edit) => edit.binary && edit.action !== 'delete');
    if (!binary.every(isDone)) return false;

    const textual = edits.filter((edit) => !edit.binary);
    applyEdits(textual.map(invert).reverse(), tree, newApplyLog(), spend);
    return true;
  });
  return !(outcome instanceof PatchRefused) && outcome;
}

function resultIsPresent({ blobs, target }: FileEdit, tree: FileTree, spend: Spend): boolean {
  const file = fileIn(tree, target);
  if (!blobs || !file) return false;
  spend(file.content.length / 16);
  return isBlobOf(blobs.new, file);
}

/** Undoing a bare removal succeeds on any file, so it shows nothing. */
function isCheckableBackwards(hunk: Hunk): boolean {
  const lines = certainLines(hunk);
  return lines.some((line) => line.sign === '+') || (lines[0]?.sign === ' ' && lines.at(-1)?.sign === ' ');
}

function invert(edit: FileEdit): FileEdit {
  return {
    ...edit,
    action: OPPOSITE_ACTION[edit.action],
    source: edit.target,
    target: edit.source,
    oldMode: edit.newMode,
    newMode: edit.oldMode,
    blobs: edit.blobs && { old: edit.blobs.new, new: edit.blobs.old },
    hunks: edit.action === 'copy' ? [] : edit.hunks.map(invertHunk),
  };
}

function invertHunk({ line, ranges, readings }: Hunk): Hunk {
  return {
    line,
    ranges: ranges && { old: ranges.new, new: ranges.old },
    readings: readings.map((reading) => ({
      ...reading,
      lines: reading.lines.map((each) => ({ ...each, sign: OPPOSITE_SIGN[each.sign] })),
    })),
  };
}
