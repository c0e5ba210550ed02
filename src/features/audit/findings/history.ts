import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { linesOfTheFix } from '../../../engine/controls/leaks.js';
import type { PreparedCase } from '../../../engine/prepare/prepared-case.js';
import type { AuditFinding } from '../../../store/audits.js';

const SEARCH_SECONDS = 600;

/** We leave the history out of the sandbox, but whoever is handed the case's source folder has it. */
export async function leaksInHistory(prepared: PreparedCase): Promise<AuditFinding[]> {
  const { spec, sandbox, project, toolchain } = prepared;
  const history = spec.source.dir && join(resolve(spec.folder, spec.source.dir), '.git');
  const lines = linesOfTheFix(prepared);
  if (!history || !existsSync(join(history, 'objects')) || lines.length === 0) return [];
  // In the sandbox, and in a repository of our own, so that none of the case's git settings is obeyed.
  const { stdout, status } = await sandbox.run(project.snapshot, {
    command: [
      'git init -q --bare /tmp/history || exit 2',
      'export GIT_DIR=/tmp/history GIT_ALTERNATE_OBJECT_DIRECTORIES=$PWD/.patchassay/objects',
      'git cat-file --batch-all-objects --batch | grep -a -o -F -f .patchassay/lines | head -n 1',
    ].join('\n'),
    edits: [
      { kind: 'copy-folder', path: '.patchassay/objects', from: join(history, 'objects') },
      { kind: 'write', path: '.patchassay/lines', mode: 'file', content: Buffer.from(`${lines.join('\n')}\n`) },
    ],
    timeoutSeconds: SEARCH_SECONDS,
    toolchain,
  });
  if (status !== 0) return [{ kind: 'not-tried', detail: 'The git history of the source could not be searched.' }];
  const detail = `The git history of the source holds a line of the reference fix: ${stdout.trim()}`;
  return stdout.trim() === '' ? [] : [{ kind: 'leaks-the-fix', detail }];
}
