import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { InputError } from '../../lib/errors.js';
import { ancestorsOf, unlessGone } from '../../lib/files.js';
import type { Case, CaseDraft } from './schema.js';

/** A folder name for any id. */
export function folderNameOf(id: string): string {
  return id.replace(/[^\w.+-]+|^[.-]/g, '_').slice(0, 120);
}

export function requireFreshFolder(folder: string): void {
  const blocker = [...ancestorsOf(folder), folder].find((path) => unlessGone(() => statSync(path))?.isFile());
  if (blocker !== undefined) throw new InputError('is a file; name a folder', { file: blocker });
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new InputError('is not empty, and nothing is overwritten; name another folder', { file: folder });
}

/** What a case.yaml must say to load as this case. */
export function draftOf({ file, folder, lockedTests, ignoresPins, function: place, ...fields }: Case): CaseDraft {
  return { ...fields, function: place && { ...place, lines: place.lines?.join('-') } };
}

/** Writes `folder`/case.yaml, and `files` beside it. Returns the case.yaml's path. */
export function writeCase(folder: string, draft: CaseDraft, files: Record<string, string | Buffer> = {}): string {
  const document = new Document(draft, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar: (_key, scalar) => {
      const text = String(scalar.value);
      if (text.includes('\n')) scalar.type = 'BLOCK_LITERAL';
    },
    Seq: (_key, list) => {
      list.flow = list.items.every(isScalar) && list.items.length < 5;
    },
  });
  const text = document.toString({ lineWidth: 120, flowCollectionPadding: false });
  for (const [path, content] of Object.entries({ ...files, 'case.yaml': text })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return join(folder, 'case.yaml');
}
