import { release } from 'node:os';
import { quote } from '../../../lib/shell.js';
import { FIXED_ENVIRONMENT, PROJECT } from '../environment.js';
import type { Limits } from '../limits.js';
import type { Step } from '../step.js';
import type { Features } from './features.js';
import { CHANNELS } from './launcher.js';
import { SANDBOX_USER } from './mounts.js';
import type { BubblewrapStep } from './run-step.js';
import { STAGE } from './stage.js';

const STACK_KIB = 8192;

/** bubblewrap's arguments for everything but the file system. */
export function isolationArguments(features: Features, { network }: BubblewrapStep): string[] {
  const user = features.dropsRoot
    ? ['--userns-block-fd', String(CHANNELS.release), '--cap-add', 'CAP_SETUID', '--cap-add', 'CAP_SETGID']
    : ['--uid', String(SANDBOX_USER), '--gid', String(SANDBOX_USER)];
  return [
    '--unshare-all',
    '--unshare-user',
    ...(network ? ['--share-net'] : []),
    '--hostname',
    'sandbox',
    '--die-with-parent',
    '--new-session',
    '--info-fd',
    String(CHANNELS.info),
    '--json-status-fd',
    String(CHANNELS.status),
    '--cap-drop',
    'ALL',
    ...user,
    ...(features.filtersCalls ? ['--seccomp', String(CHANNELS.filter)] : []),
  ];
}

/** The programs that give up privileges and set limits, and then run the start script. */
export function entryArguments(features: Features, limits: Limits): string[] {
  // Before Linux 5.14 the kernel counted all of the user's processes against this limit, not only the sandbox's.
  const [major = 0, minor = 0] = release().split('.').map(Number);
  const processes = major * 1000 + minor >= 5014 ? [`--nproc=${limits.processes}`] : [];
  const asNobody = [`--reuid=${SANDBOX_USER}`, `--regid=${SANDBOX_USER}`, '--clear-groups', '--inh-caps=-all'];
  return [
    '--remount-ro',
    '/dev',
    '--remount-ro',
    '/',
    '--chdir',
    PROJECT,
    '--',
    ...(features.dropsRoot ? ['setpriv', ...asNobody] : []),
    'prlimit',
    '--core=0',
    `--fsize=${limits.diskBytes}`,
    ...processes,
    ...(features.fixedAddresses ? ['setarch', '-R'] : []),
    '/bin/sh',
    `${STAGE}/start`,
  ];
}

/**
 * Only the command gets the step's own variables. They may point into the project, and nothing of a patch's may run
 * while root is being given up or the checks are being laid down. With no locale to load, those programs start sooner too.
 */
export function startScript(editLines: string[], { command, collect, env }: Step): string {
  const { ready, collected, status, release, filter } = CHANNELS;
  const variables = Object.entries({ ...FIXED_ENVIRONMENT, ...env }).map(([name, value]) => `${name}=${value}`);
  return [
    `exec ${status}>&- ${release}>&- ${filter}>&-`,
    // The user's own limit would decide whether a deep recursion crashes.
    `ulimit -S -s ${STACK_KIB} 2>/dev/null`,
    'set -e',
    'umask 022',
    ...editLines,
    ...(collect ? [`rm -rf -- ${collect}`] : []),
    `echo >&${ready}; read -r _ <&${ready}; exec ${ready}>&-`,
    'set +e',
    `${['env', ...variables, '/bin/sh', '-c', command].map(quote).join(' ')} ${collected}>&-`,
    'status=$?',
    ...(collect ? [`for f in ${collect}; do [ ! -f "$f" ] || cat -- "$f"; done >&${collected}`] : []),
    'exit $status',
    '',
  ].join('\n');
}
