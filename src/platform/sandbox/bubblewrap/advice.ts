import { readFileSync } from 'node:fs';
import { AS_ROOT, installCommand } from '../../host/programs.js';
import { whileAlive } from './processes.js';

/** What mends a sandbox that failed in this way. */
export function sandboxAdvice(problem: string): string {
  const setting = (name: string): string | undefined =>
    whileAlive(() => readFileSync(`/proc/sys/${name}`, 'utf8').trim());
  if (process.platform !== 'linux') return 'Run patchassay inside a Linux virtual machine or WSL2.';
  if (problem.includes('PATCHASSAY_BWRAP')) return 'Unset it, or give it the absolute path of bwrap.';
  if (problem.includes('not installed')) return `Install it: ${installCommand('bubblewrap')}`;
  if (problem.includes('prlimit: failed to set')) {
    return "This shell's hard limits on processes or file size (ulimit -H -u, -f) are below the sandbox's. Raise them.";
  }
  if (/prlimit|setpriv/.test(problem)) return `Install it: ${installCommand('util-linux')}`;
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1') {
    const profile = 'profile patchassay-bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';
    const file = '/etc/apparmor.d/patchassay-bwrap';
    return `AppArmor keeps bubblewrap from making user namespaces. Allow it:\n  echo 'abi <abi/4.0>, ${profile}' | ${AS_ROOT}tee ${file} && ${AS_ROOT}apparmor_parser -r ${file}`;
  }
  if (setting('kernel/unprivileged_userns_clone') === '0') {
    return `User namespaces are off. Turn them on: ${AS_ROOT}sysctl kernel.unprivileged_userns_clone=1`;
  }
  if (setting('user/max_user_namespaces') === '0') {
    return `User namespaces are off. Turn them on: ${AS_ROOT}sysctl user.max_user_namespaces=15000`;
  }
  return 'bubblewrap needs user namespaces. In a container, start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined.';
}
