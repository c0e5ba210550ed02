import { applyEdits } from './apply-edits.js';
import type { FileTree } from './changes.js';
import { guardTree, netChanges } from './draft.js';
import { newBudget } from './limits.js';
import { parseBlocks } from './parse.js';
import { type ApplyOptions, type ApplyResult, attempt, conclude, noNetChange, PatchRefused } from './result.js';
import { appliesBackwards } from './reversed.js';
import { selectEdits } from './select.js';
import { checkLinks, checkLinkTargets } from './symlinks.js';

/**
 * Turns a patch in any form, or a reply that holds one, into file changes: in memory, forwards, all or nothing.
 *
 * @example
 * const result = applyPatch(text, tree, { strict: false, drops: (path) => path.startsWith('test/') });
 * console.log(result.ok ? renderDiff(result.changes) : `${result.reason}: ${result.detail}`);
 */
export function applyPatch(text: string, tree: FileTree, options: ApplyOptions): ApplyResult {
  return conclude(options, (log) => {
    if (text.trim() === '') throw new PatchRefused('no-patch', 'the patch is blank');
    const spend = newBudget();
    const base = guardTree(tree, spend);
    const edits = selectEdits(parseBlocks(text, base, log, spend), base, options, log);

    const draft = attempt(() => applyEdits(edits, base, log, spend, options.excuse));
    if (draft instanceof PatchRefused) {
      const mismatched = draft.reason === 'does-not-apply' || draft.reason === 'base-mismatch';
      if (!mismatched || !appliesBackwards(edits, base, spend)) throw draft;
      throw new PatchRefused(
        'reversed',
        `the patch applies only backwards: it is reversed or already applied (${draft.message})`,
      );
    }

    checkLinks(base, draft);
    checkLinkTargets(draft);
    const changes = netChanges(base, draft);
    if (changes.length === 0) throw noNetChange(log);
    return changes;
  });
}
