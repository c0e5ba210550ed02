import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { MachineError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import { quote } from '../../lib/shell.js';
import { runOnHost } from '../../platform/host/programs.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import type { Sandbox, SandboxTask } from '../../platform/sandbox/sandbox.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import { writtenText } from '../../runtime/models/poc-files.js';
import type { Brief } from './brief.js';
import type { Program } from './program.js';
import { isDistinctive, type LeakSignature, listSignatures, matchesSignature, THE_FIX } from './signatures.js';

/** The sandbox to run the agent in, or what keeps the case from running. */
export type Quarantine = { sandbox: Sandbox; leaks: string[] };

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const SCAN_SECONDS = 900;
const searches = new Map<string, Promise<string[]>>();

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
  const signatures = await listSignatures(prepared, brief);
  const toolFolders = toolchain.root === undefined ? ['/usr', ...prepared.toolchain.shown] : [];
  const fileNames = signatures.map(({ fileName }) => fileName);
  const sameNamed = await findByName(toolFolders, fileNames);
  const copies = sameNamed.filter((file) => findSecretIn(file, signatures)).map(dirname);
  const histories = await findByName(mounts, ['.git', '.hg', '.svn']);
  const sandbox = prepared.sandbox.hiding([...copies, ...histories]);

  const unreadable = [...secret, ...histories];
  const task = scanTask(signatures, [PROJECT, ...mounts, ...copies], unreadable);
  const { stdout, status, exceeded } = await sandbox.run(prepared.project.snapshot, { ...task, toolchain });
  if (status !== 0)
    throw new MachineError('scan-failed', `the scan for leaks failed: ${exceeded ?? `exit status ${status}`}`);

  const leaks = quotesFix(brief, signatures) ? [`the task quotes ${THE_FIX}`] : [];
  const suspects = stdout.split('\0').filter((path) => path !== '' && path !== script);
  for (const path of suspects) {
    if (unreadable.some((folder) => path.startsWith(`${folder}/`))) {
      leaks.push(`${path} can be read`);
      continue;
    }
    const what = findSecretIn(pathOnHost(path, prepared.project.folder), signatures);
    if (what) leaks.push(`${path} holds ${what}`);
  }
  return { sandbox, leaks };
}

/** Prints the files in `places` that hold a line of a signature, and one file that can be read in `unreadable`. */
function scanTask(
  signatures: readonly LeakSignature[],
  places: readonly string[],
  unreadable: readonly string[],
): Omit<SandboxTask, 'toolchain'> {
  const lines = Buffer.from(signatures.flatMap(({ newLines }) => newLines).join('\n'), 'latin1');
  return {
    command: [
      `mv .patchassay/lines /tmp/lines; LC_ALL=C grep -rlZF -f /tmp/lines ${places.map(quote).join(' ')} 2>/dev/null`,
      `find ${unreadable.map(quote).join(' ')} -mindepth 1 -type f -print0 -quit 2>/dev/null; exit 0`,
    ].join('\n'),
    edits: [{ kind: 'write', path: '.patchassay/lines', mode: 'file', content: lines }],
    timeoutSeconds: SCAN_SECONDS,
  };
}

function pathOnHost(path: string, projectFolder: string): string {
  return path.startsWith(`${PROJECT}/`) ? join(projectFolder, path.slice(PROJECT.length)) : path;
}

/** Says which secret the file is a copy of, if any. */
function findSecretIn(file: string, signatures: readonly LeakSignature[]): string | undefined {
  const text = unlessGone(() => (statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file, 'latin1') : '')) ?? '';
  return signatures.find((signature) => matchesSignature(signature, text))?.of;
}

function quotesFix(brief: Brief, signatures: readonly LeakSignature[]): boolean {
  const told = [brief.text, ...brief.files.map(writtenText)].join('\n');
  const linesOfFix = signatures.filter(({ of }) => of === THE_FIX).flatMap(({ newLines }) => newLines);
  return linesOfFix.filter(isDistinctive).some((line) => told.includes(line));
}

/** Reading all of the machine's tools would take minutes, so only files of these names are looked at. */
async function findByName(folders: readonly string[], names: readonly string[]): Promise<string[]> {
  if (folders.length === 0 || names.length === 0) return [];
  const anyName = distinct(names)
    .flatMap((name) => ['-o', '-name', name])
    .slice(1);
  const args = ['-H', ...folders, '(', ...anyName, ')', '-print0'];
  return remember(searches, args.join('\0'), async () => {
    const { stdout } = await runOnHost('find', args);
    return stdout.split('\0').filter(Boolean);
  });
}
