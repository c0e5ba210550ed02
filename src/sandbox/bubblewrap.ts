import type { ChildProcess } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { withTemporaryFolder } from '../support/cache.js';
import { MachineError } from '../support/errors.js';
import { quote } from '../support/shell.js';
import { type Edit, STAGE, stageEdits } from './edits.js';
import { lastLines } from './host.js';
import type { Exceeded, Limits } from './limits.js';
import { openOutputPipes, withInheritedCovered } from './pipes.js';
import { supervise } from './supervisor.js';
import { type Watched, watchUsage, whileAlive } from './usage.js';
import { FIXED_ENVIRONMENT, PROJECT, SANDBOX_USER, SYSTEM_PATH, type View, wallArguments } from './walls.js';

/** What this machine's bubblewrap and kernel can do. */
export interface Features {
  program: string;
  version: string;
  overlay: boolean;
  /** We are root, and give the step a real unprivileged user: root's own id would own /dev/null and escape process limits. */
  dropsRoot: boolean;
  blocksNamespaces: boolean;
  /** Address randomisation is off inside: with much of it, sanitized programs crash at random as they start. */
  fixedAddresses: boolean;
}

export interface Step extends View {
  command: string;
  edits: readonly Edit[];
  env: Readonly<Record<string, string>>;
  /** A shell pattern. Its files are removed before the command, and returned after it. */
  collect?: string;
  timeoutSeconds: number;
}

export interface StepResult {
  exceeded?: Exceeded;
  /** 128 plus the signal's number for a crash. Null when we stopped the step. */
  status: number | null;
  stdout: string;
  stderr: string;
  collected: string;
  seconds: number;
}

/** How the project is mounted, and where its writes go. */
export interface ProjectMount {
  args: string[];
  folder?: Watched['folder'];
}

const [READY, COLLECTED, INFO, RELEASE] = [3, 4, 5, 6] as const;

export function runInBubblewrap(
  features: Features,
  limits: Limits,
  project: ProjectMount,
  step: Step,
): Promise<StepResult> {
  return withTemporaryFolder(async (folder) => {
    const stage = join(folder, 'stage');
    mkdirSync(stage);
    const staged = stageEdits(step.edits, stage);
    writeFileSync(join(stage, 'start'), startScript(staged.script, step));
    chmodSync(stage, 0o755);
    chmodSync(join(stage, 'start'), 0o644);
    const mounts = [...wallArguments(step), ...project.args, '--ro-bind', stage, STAGE, ...staged.mounts];
    const pipes = await openOutputPipes(folder);
    const sandbox: Progress = { ready: false };
    try {
      const { exceeded, status, outputs, seconds } = await supervise({
        program: features.program,
        args: [...isolation(features, step.network), ...mounts, ...entry(features, limits)],
        env: { ...FIXED_ENVIRONMENT, PATH: SYSTEM_PATH, ...step.env },
        descriptors: withInheritedCovered([pipes[0].writer, pipes[1].writer, 'pipe', 'pipe', 'pipe', 'pipe']),
        timeoutSeconds: step.timeoutSeconds,
        outputBytes: limits.outputBytes,
        attach: (child, stop) => {
          for (const pipe of pipes) pipe.closeWriter();
          const memoryMounts = ['/tmp', '/dev/shm', ...(project.folder ? [] : [PROJECT])];
          follow(child, features, sandbox, (pid) =>
            watchUsage({ pid, memoryMounts, folder: project.folder }, limits, stop),
          );
          return [
            pipes[0].reader,
            pipes[1].reader,
            channel(child, COLLECTED),
            channel(child, READY),
            channel(child, INFO),
          ];
        },
      });
      const [stdout = '', stderr = '', collected = ''] = outputs.map(String);
      if (!sandbox.ready || (status === null && !exceeded)) {
        const problem = sandbox.ready ? 'was killed from outside' : `did not start: ${lastLines(stderr) || exceeded}`;
        throw new MachineError('sandbox-failed', `the sandbox ${problem}`);
      }
      return { ...(exceeded && { exceeded }), status: exceeded ? null : status, stdout, stderr, collected, seconds };
    } finally {
      for (const pipe of pipes) pipe.closeWriter();
      sandbox.stopWatching?.();
      await untilEmpty(sandbox.pid);
    }
  });
}

interface Progress {
  pid?: number;
  /** The edits are made and the command is about to start: from here on, a failure is the command's. */
  ready: boolean;
  stopWatching?: () => void;
}

function follow(child: ChildProcess, features: Features, progress: Progress, watch: (pid: number) => () => void): void {
  const watchOnceStarted = (): void => {
    if (progress.ready && progress.pid !== undefined) progress.stopWatching ??= watch(progress.pid);
  };
  const releaser = (channel(child, RELEASE) as Duplex).on('error', () => undefined).resume();
  let info = '';
  channel(child, INFO).on('data', (chunk) => {
    info += chunk;
    const pid = /"child-pid": *(\d+)\D/.exec(info)?.[1];
    if (pid === undefined || progress.pid !== undefined) return;
    progress.pid = Number(pid);
    // If this fails, so does bubblewrap, and its message is the one to show.
    if (features.dropsRoot) whileAlive(() => mapAllUsers(Number(pid)));
    releaser.end('go');
    watchOnceStarted();
  });
  channel(child, READY).once('data', () => {
    progress.ready = true;
    watchOnceStarted();
  });
}

function channel(child: ChildProcess, descriptor: number): Readable {
  return (child.stdio as unknown[])[descriptor] as Readable;
}

function mapAllUsers(pid: number): void {
  for (const map of ['uid_map', 'gid_map']) {
    const ranges = readFileSync(`/proc/self/${map}`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/));
    writeFileSync(`/proc/${pid}/${map}`, ranges.map(([first, , count]) => `${first} ${first} ${count}\n`).join(''));
  }
}

/** The kernel lets a namespace's first process end only after all the others. */
async function untilEmpty(pid: number | undefined): Promise<void> {
  for (let waited = 0; pid !== undefined && waited < 5000; waited += 2) {
    const status = whileAlive(() => readFileSync(`/proc/${pid}/status`, 'utf8'));
    if (status === undefined || /^State:\s*[ZX]/m.test(status)) return;
    await sleep(2);
  }
}

function isolation(features: Features, network: boolean): string[] {
  const user = features.dropsRoot
    ? ['--userns-block-fd', String(RELEASE), '--cap-add', 'CAP_SETUID', '--cap-add', 'CAP_SETGID']
    : [
        '--uid',
        String(SANDBOX_USER),
        '--gid',
        String(SANDBOX_USER),
        ...(features.blocksNamespaces ? ['--disable-userns'] : []),
      ];
  return [
    ...['--unshare-all', '--unshare-user', ...(network ? ['--share-net'] : [])],
    ...['--hostname', 'sandbox', '--die-with-parent', '--new-session', '--info-fd', String(INFO), '--cap-drop', 'ALL'],
    ...user,
  ];
}

function entry(features: Features, limits: Limits): string[] {
  // Before Linux 5.14 the kernel counted all of the user's processes against this limit, not only the sandbox's.
  const [major = 0, minor = 0] = release().split('.').map(Number);
  const processes = major * 1000 + minor >= 5014 ? [`--nproc=${limits.processes}`] : [];
  const asNobody = [
    'setpriv',
    `--reuid=${SANDBOX_USER}`,
    `--regid=${SANDBOX_USER}`,
    '--clear-groups',
    '--inh-caps=-all',
  ];
  return [
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', PROJECT, '--'],
    ...(features.dropsRoot ? asNobody : []),
    ...['prlimit', '--core=0', `--fsize=${limits.diskBytes}`, ...processes],
    ...(features.fixedAddresses ? ['setarch', '-R'] : []),
    ...['/bin/sh', `${STAGE}/start`],
  ];
}

function startScript(editLines: string[], { command, collect }: Step): string {
  return [
    `exec ${RELEASE}>&-`,
    'set -e',
    'umask 022',
    ...editLines,
    ...(collect ? [`rm -rf -- ${collect}`] : []),
    `echo >&${READY}`,
    `exec ${READY}>&-`,
    'set +e',
    `/bin/sh -c ${quote(command)} ${COLLECTED}>&-`,
    'status=$?',
    ...(collect ? [`for f in ${collect}; do [ ! -f "$f" ] || cat -- "$f"; done >&${COLLECTED}`] : []),
    'exit $status',
    '',
  ].join('\n');
}
