import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, isWithin, lstatIfThere } from '../../../lib/files.js';
import { once } from '../../../lib/memo.js';
import { scratchFiles } from '../../host/scratch-files.js';
import { FIXED_ENVIRONMENT } from '../environment.js';
import { coverArguments } from './covers.js';
import { placesToCover, resolveRealPath } from './hidden-folders.js';
import type { BubblewrapStep } from './run-step.js';

export const SANDBOX_USER = 65534;
export const MEMORY_MOUNTS: readonly string[] = ['/tmp', '/dev/shm'];

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];
const HARMLESS_SETTINGS =
  /^(alternatives|ld\.so\.(cache|conf|conf\.d)|java.*|maven|python3.*|protocols|services|mime\.types|os-release)$/;
const CERTIFICATES = ['/etc/ssl/certs', '/etc/ssl/openssl.cnf', '/etc/pki/tls/certs', '/etc/pki/ca-trust'];
const OWN_MOUNTS = /^\/(proc|dev|sys|tmp|project|\.patchassay|etc\/(passwd|group|hosts|resolv\.conf|nsswitch\.conf))$/;
const NETWORK_SETTINGS = ['/etc/hosts', '/etc/resolv.conf', '/etc/nsswitch.conf'];

/** bubblewrap's arguments for the file system around the project. */
export function mountArguments(
  { root, shown, hidden, covers = [], network }: BubblewrapStep,
  mountBytes?: number,
): string[] {
  const size = mountBytes === undefined ? [] : ['--size', String(mountBytes)];
  const settings = network
    ? NETWORK_SETTINGS.flatMap(readOnly)
    : ['--ro-bind', join(ownSettings(), 'hosts'), '/etc/hosts'];
  return [
    '--proc',
    '/proc',
    '--dev',
    '/dev',
    ...MEMORY_MOUNTS.flatMap((path) => ['--perms', '1777', ...size, '--tmpfs', path]),
    '--perms',
    '0777',
    '--dir',
    FIXED_ENVIRONMENT.HOME as string,
    ...(root === undefined ? systemMounts() : imageMounts(root)),
    ...['passwd', 'group'].flatMap((name) => ['--ro-bind', join(ownSettings(), name), `/etc/${name}`]),
    ...settings,
    ...shown.flatMap(readOnly),
    ...coverHidden(hidden, root === undefined ? [...SYSTEM_FOLDERS, ...shown] : shown),
    ...coverArguments(covers, root),
  ];
}

/** An empty folder over each hidden one that a mount would show. What is shown from inside it stays. */
function coverHidden(hidden: readonly string[], visible: readonly string[]): string[] {
  // A mount may be reached through a symlink, and then shows the folder under another name.
  const targets = visible.flatMap((mount) => {
    const target = SYSTEM_FOLDERS.includes(mount) ? mount : resolveRealPath(mount);
    return target === undefined ? [] : [{ mount, target }];
  });
  return placesToCover(hidden, targets).flatMap((place) => [
    '--tmpfs',
    place,
    ...visible.filter((mount) => isWithin(place, mount)).flatMap(readOnly),
    '--remount-ro',
    place,
  ]);
}

function readOnly(path: string): string[] {
  // bubblewrap would make the missing parents private to root.
  const parents = ancestorsOf(path).filter((parent) => parent !== '');
  return [...parents.flatMap((parent) => ['--dir', parent]), '--ro-bind-try', path, path];
}

const systemMounts = once((): string[] => [
  ...SYSTEM_FOLDERS.flatMap((path) =>
    lstatIfThere(path)?.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : readOnly(path),
  ),
  ...readdirSync('/etc')
    .filter((name) => HARMLESS_SETTINGS.test(name))
    .flatMap((name) => readOnly(`/etc/${name}`)),
  ...CERTIFICATES.filter((path) => existsSync(path)).flatMap(readOnly),
]);

/** /etc goes in entry by entry, to leave room for the files that are ours. */
function imageMounts(root: string, folder = ''): string[] {
  return readdirSync(root + folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (OWN_MOUNTS.test(path)) return [];
    if (entry.isSymbolicLink()) return ['--symlink', readlinkSync(root + path), path];
    return path === '/etc' ? ['--dir', path, ...imageMounts(root, path)] : ['--ro-bind', root + path, path];
  });
}

const ownSettings = scratchFiles(() => ({
  passwd: `nobody:x:${SANDBOX_USER}:${SANDBOX_USER}::${FIXED_ENVIRONMENT.HOME}:/bin/sh\n`,
  group: `nogroup:x:${SANDBOX_USER}:\n`,
  hosts: '127.0.0.1 localhost sandbox\n::1 ip6-localhost\n',
}));
