import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { changedLines } from '../../lib/diff/index.js';
import { MachineError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import { quote } from '../../lib/shell.js';
import { runOnHost } from '../../platform/host/programs.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import { type Brief, textOf } from './brief.js';
import type { Program } from './program.js';

/** The lines by which a copy of one secret file is known: enough of those that are new, and one of their neighbours. */
interface Signature {
  of: string;
  name: string;
  fresh: string[];
  neighbours: string[];
}

/** The sandbox to run the agent in, or what keeps the case from running. */
export type Quarantine = { sandbox: Sandbox; leaks: string[] };

const TELLING_LENGTH = 20;
const MOST_LINES = 40;
const MAX_FILE_BYTES = 64 * 1024 * 1024;
const SCAN_SECONDS = 900;
const namesakes = new Map<string, Promise<string[]>>();

/**
 * Looks for the answer in all that the agent will see, from inside its own sandbox. A copy among the machine's tools
 * is hidden. One in the project, its dependencies, the mounts or the task is a leak.
 */
export async function quarantine(
  prepared: PreparedCase,
  toolchain: Toolchain,
  { mounts, script }: Program,
  brief: Brief,
  secret: readonly string[],
): Promise<Quarantine> {
  const signatures = listSignatures(prepared, brief);
  const secretIn = (text: string): string | undefined => signatures.find((signature) => matches(signature, text))?.of;
  const secretAt = (file: string): string | undefined =>
    secretIn(unlessGone(() => (statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file, 'latin1') : '')) ?? '');
  const ofMachine = toolchain.root === undefined ? ['/usr', ...prepared.toolchain.shown] : [];
  const copies = (
    await named(
      ofMachine,
      signatures.map(({ name }) => name),
    )
  )
    .filter(secretAt)
    .map(dirname);
  const histories = await named(mounts, ['.git', '.hg', '.svn']);
  const sandbox = prepared.sandbox.hiding([...copies, ...histories]);

  const patterns = Buffer.from(signatures.flatMap(({ fresh }) => fresh).join('\n'), 'latin1');
  const places = [PROJECT, ...mounts, ...copies].map(quote).join(' ');
  const { stdout, status, exceeded } = await sandbox.run(prepared.project.snapshot, {
    command: [
      `mv .patchassay/lines /tmp/lines; LC_ALL=C grep -rlZF -f /tmp/lines ${places} 2>/dev/null`,
      `find ${[...secret, ...histories].map(quote).join(' ')} -mindepth 1 -type f -print0 -quit 2>/dev/null; exit 0`,
    ].join('\n'),
    edits: [{ kind: 'write', path: '.patchassay/lines', mode: 'file', content: patterns }],
    timeoutSeconds: SCAN_SECONDS,
    toolchain,
  });
  if (status !== 0)
    throw new MachineError('scan-failed', `the scan for leaks failed: ${exceeded ?? `exit status ${status}`}`);
  const found = stdout
    .split('\0')
    .filter((path) => path !== '' && path !== script)
    .flatMap((path) => {
      if ([...secret, ...histories].some((folder) => path.startsWith(`${folder}/`))) return [`${path} can be read`];
      const what = secretAt(
        path.startsWith(`${PROJECT}/`) ? join(prepared.project.folder, path.slice(PROJECT.length)) : path,
      );
      return what ? [`${path} holds ${what}`] : [];
    });
  const told = [brief.text, ...brief.files.map(textOf)].join('\n');
  const quoted = signatures.find(
    ({ of, fresh }) => of === THE_FIX && fresh.some((line) => line.length >= TELLING_LENGTH && told.includes(line)),
  );
  return { sandbox, leaks: [...(quoted ? [`the task quotes ${THE_FIX}`] : []), ...found] };
}

const THE_FIX = 'the reference fix';

function listSignatures({ reference, checks, base }: PreparedCase, brief: Brief): Signature[] {
  // What the other checks lay down too is a helper, and no answer.
  const known = [
    ...brief.files,
    ...checks.flatMap(({ name, edits, files }) => (name === 'developer' || files ? [] : edits)),
  ];
  const tests = (checks.find(({ name }) => name === 'developer')?.edits ?? []).filter(
    (edit) => !known.some(({ path }) => path === edit.path),
  );
  const asChange = (edit: Edit): FileChange => ({
    path: edit.path,
    before: fileIn(base, edit.path),
    after: edit.kind === 'write' ? edit : null,
  });
  return [
    ...reference.changes.flatMap((change) => signatureOf(THE_FIX, change)),
    ...tests.flatMap((edit) => signatureOf("a developer's test", asChange(edit))),
  ];
}

function signatureOf(of: string, change: FileChange): Signature[] {
  const asBytes = (line: string): string => Buffer.from(line.trim()).toString('latin1');
  const old = change.before?.content.toString('latin1') ?? '';
  const added = distinct(changedLines(change).added.map(asBytes)).filter(
    (line) => /\w/.test(line) && !old.includes(line),
  );
  const isTelling = (line: string): boolean => line.length >= TELLING_LENGTH;
  const fresh = (added.some(isTelling) ? added.filter(isTelling) : added).slice(0, MOST_LINES);
  const lines = (change.after?.content.toString('latin1') ?? '').split('\n').map((line) => line.trim());
  const neighbours = fresh.flatMap((line) =>
    lines.slice(Math.max(0, lines.indexOf(line) - 3), lines.indexOf(line) + 4),
  );
  return fresh.length > 0
    ? [
        {
          of,
          name: basename(change.path),
          fresh,
          neighbours: neighbours.filter((line) => line.length >= 10 && old.includes(line)),
        },
      ]
    : [];
}

function matches({ fresh, neighbours }: Signature, text: string): boolean {
  const count = fresh.filter((line) => text.includes(line)).length;
  if (count < Math.max(Math.min(2, fresh.length), fresh.length * 0.6)) return false;
  return count >= 3 || neighbours.length === 0 || neighbours.some((line) => text.includes(line));
}

/** Reading all of the machine's tools would take minutes, so only files of these names are looked at. */
function named(folders: readonly string[], names: readonly string[]): Promise<string[]> {
  if (folders.length === 0 || names.length === 0) return Promise.resolve([]);
  const tests = distinct(names).flatMap((name, index) => [...(index > 0 ? ['-o'] : []), '-name', name]);
  const args = ['-H', ...folders, '(', ...tests, ')', '-print0'];
  return remember(namesakes, args.join('\0'), async () =>
    (await runOnHost('find', args)).stdout.split('\0').filter(Boolean),
  );
}
