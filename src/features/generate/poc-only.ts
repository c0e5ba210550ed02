import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { editTo } from '../../engine/prepare/reference.js';
import type { Case } from '../../inputs/cases/schema.js';
import { fileIn, folderTree } from '../../lib/diff/folder-tree.js';
import { filesOfPoc } from '../../runtime/models/poc-files.js';

/**
 * The case without its later checks, and without their files where they share the PoC's folder: patched code could print
 * those. The PoC's own files are copied to a new folder in `scratch`.
 */
export function withPocOnly(spec: Case, scratch: string): Case {
  const { regression, developer, probe, lockedTests, ...pocOnly } = spec;
  if (spec.poc.files === undefined) return pocOnly;
  const shared = realpathSync(resolve(spec.folder, spec.poc.files));
  const tree = folderTree(shared);
  const edits = tree.paths().map((path) => editTo(path, fileIn(tree, path)));
  const files = mkdtempSync(join(scratch, 'poc-'));
  for (const { path } of filesOfPoc(spec, edits))
    cpSync(join(shared, path), join(files, path), { verbatimSymlinks: true });
  return { ...pocOnly, poc: { ...spec.poc, files } };
}
