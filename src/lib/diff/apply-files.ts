import { placeAbsoluteNames } from './absolute-paths.js';
import type { FileTree } from './changes.js';
import { type Draft, guardTree, netChanges } from './draft.js';
import { fileIn } from './folder-tree.js';
import { MAX_FILES, MAX_PATCH_BYTES, newBudget, requireAtMost } from './limits.js';
import { normalisePath } from './paths.js';
import { type ApplyOptions, type ApplyResult, conclude, excerpt, noNetChange, PatchRefused } from './result.js';
import { checkLinks } from './symlinks.js';

/**
 * Turns whole-file replacements into file changes, under the same path rules as a diff. A file keeps its mode.
 *
 * @example
 * applyFiles({ 'src/index.js': fixedSource }, tree, { strict: false });
 */
export function applyFiles(files: Record<string, string | Buffer>, tree: FileTree, options: ApplyOptions): ApplyResult {
  return conclude(options, (log) => {
    const entries = Object.entries(files);
    if (entries.length === 0) throw new PatchRefused('no-patch', 'no file is given');
    requireAtMost(entries.length, MAX_FILES, 'files');
    const bytes = entries.reduce((sum, [name, text]) => sum + Buffer.byteLength(name) + Buffer.byteLength(text), 0);
    requireAtMost(bytes, MAX_PATCH_BYTES, 'bytes');

    const spend = newBudget();
    const base = guardTree(tree, spend);
    const names = placeAbsoluteNames(Object.keys(files), base, spend, log);
    const draft: Draft = new Map();
    for (const [index, [name, text]] of entries.entries()) {
      const path = normalisePath(names[index] ?? name);
      const mode = fileIn(base, path)?.mode ?? 'file';
      if (mode === 'symlink')
        throw new PatchRefused('leaves-tree', `${excerpt(path)} is a symlink, and is not written through`);
      const content = Buffer.from(text);
      if (options.drops?.(path)) {
        // Some systems hand in every file that they have read.
        if (!fileIn(base, path)?.content.equals(content)) log.dropped.add(path);
      } else if (draft.get(path)?.content.equals(content) === false) {
        throw new PatchRefused('does-not-apply', `${excerpt(path)} is given twice, with different contents`);
      }
      draft.set(path, { mode, content });
    }
    checkLinks(base, draft);

    for (const path of log.dropped) draft.delete(path);
    if (draft.size === 0) throw new PatchRefused('no-patch', 'every file that the patch changes was dropped');
    const changes = netChanges(base, draft);
    if (changes.length === 0) throw noNetChange(log);
    return changes;
  });
}
