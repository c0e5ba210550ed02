// Chooses the sections that make up the patch.
import type { FileTree } from './changes.js';
import { type NamedBlock, withoutDrafts } from './drafts.js';
import type { FileEdit } from './model.js';
import type { DiffBlock } from './parse-passage.js';
import { type NamedSection, resolveNames } from './resolve-names.js';
import { type ApplyLog, type ApplyOptions, excerpt, PatchRefused, type Repair, recordRepairs } from './result.js';
import { checkAnnouncedLinks } from './symlinks.js';

/** The edits to apply, in order: without drafts, dropped files, or sections that hold no change. */
export function selectEdits(
  blocks: readonly DiffBlock[],
  tree: FileTree,
  { drops }: ApplyOptions,
  log: ApplyLog,
): FileEdit[] {
  const dropped = ({ sides }: NamedSection): string[] => sides.filter((path) => drops?.(path));
  const isKept = (section: NamedSection): boolean => dropped(section).length === 0;

  const used = withoutDrafts(nameBlocks(blocks, tree, drops), isKept, log);
  const sections = used.flatMap((block) => block.named);
  for (const path of sections.flatMap(dropped)) log.dropped.add(path);
  if (used.some((block) => block.fenced)) log.repairs.add('extracted-from-reply');

  checkNames(sections);
  const all = sections.map((section) => section.edit);
  checkAnnouncedLinks(all, tree);
  checkStrays(blocks, used, log);

  const kept = sections.filter(isKept).map((section) => section.edit);
  if (kept.length === 0) throw new PatchRefused('no-patch', 'every file that the patch changes was dropped');
  if (kept.length < all.length) checkAnnouncedLinks(kept, tree);
  const edits = kept.filter((edit) => isApplicable(edit, log));
  if (edits.length === 0) throw new PatchRefused('no-patch', 'the patch names files but holds no content for them');
  return edits;
}

/** The blocks that hold sections, in the order of the text, with their paths in the tree. */
function nameBlocks(blocks: readonly DiffBlock[], tree: FileTree, drops: ApplyOptions['drops']): NamedBlock[] {
  const lineOf = (block: DiffBlock): number => block.sections[0]?.line ?? 0;
  const diffs = blocks.filter((block) => block.sections.length > 0).sort((a, b) => lineOf(a) - lineOf(b));
  return diffs.map((block, index) => ({
    ...block,
    line: lineOf(block),
    title: `diff block ${index + 1} of ${diffs.length} (line ${lineOf(block)})`,
    named: resolveNames(block.sections, tree, drops),
  }));
}

/** A path that leaves the tree is reported before any other bad name. */
function checkNames(sections: readonly NamedSection[]): void {
  const refusals = sections.flatMap((section) => section.refusal ?? []);
  const refusal = refusals.find(({ reason }) => reason === 'leaves-tree') ?? refusals[0];
  if (refusal) throw refusal;
}

/** Changes that belong to no file would be lost, and the tree tested would not be the one that was meant. */
function checkStrays(blocks: readonly DiffBlock[], used: readonly NamedBlock[], log: ApplyLog): void {
  const firstUsed = used[0]?.line;
  if (firstUsed === undefined) {
    const stray = blocks.find((block) => block.strays.length > 0)?.strays[0];
    const detail = stray
      ? `the change at line ${stray.line} follows no file header`
      : 'the text holds no unified diff, envelope or SEARCH/REPLACE block';
    throw new PatchRefused('not-a-patch', detail);
  }
  const withoutFiles = blocks.filter((block) => block.sections.length === 0);
  for (const { strays, sections, fenced } of [...used, ...withoutFiles]) {
    const isFencedDiff = fenced && sections.length > 0;
    const lost = isFencedDiff ? strays[0] : strays.find((stray) => stray.line > firstUsed && !stray.mayBeQuotation);
    if (lost) throw new PatchRefused('not-a-patch', `the change at line ${lost.line} follows no file header`);
    if (strays[0]) log.notes.push(`ignored the change at line ${strays[0].line}, which follows no file header`);
  }
}

function isApplicable(edit: FileEdit, log: ApplyLog): boolean {
  if (edit.problem) {
    throw new PatchRefused('not-a-patch', `${excerpt(edit.target)}, section at line ${edit.line}: ${edit.problem}`);
  }
  recordRepairs(log, edit.repairs);
  const isEmpty = edit.action === 'edit' && edit.hunks.length === 0 && !edit.binary && !edit.newMode;
  const kind = edit.placeholder ?? (isEmpty ? 'empty-section' : undefined);
  if (!kind) return true;
  const repair: Repair = `dropped-${kind}`;
  log.repairs.add(repair);
  log.notes.push(
    `dropped the ${kind.replace('-', ' ')} for ${excerpt(edit.target)} (line ${edit.line}): it holds no content`,
  );
  return false;
}
