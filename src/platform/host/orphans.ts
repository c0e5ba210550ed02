import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { once } from '../../lib/memo.js';

const groups = new Set<number>();

// Its input ends when we do, however we do. Then it kills the groups that the last line named.
const REAPER_SCRIPT = 'while read -r line; do last=$line; done; for group in $last; do kill -9 "-$group"; done';

const reaper = once((): Socket | null => {
  // Prepended, so that nothing still writes when the scratch folders are removed.
  process.prependListener('exit', () => groups.forEach(endGroup));
  const child = spawn('/bin/sh', ['-c', REAPER_SCRIPT], {
    cwd: '/',
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  child.on('error', () => undefined).unref();
  const input = child.stdin as Socket | null;
  input?.on('error', () => undefined).unref();
  return input;
});

/** Once this resolves, the process group dies with this process, even when that is killed outright. */
export function trackGroup(group: number): Promise<void> {
  groups.add(group);
  return tellReaper();
}

/** Kills the group, once: its number may be another's afterwards. */
export function endGroup(group: number): void {
  if (!groups.delete(group)) return;
  try {
    process.kill(-group, 'SIGKILL');
  } catch {
    // The whole group has ended already.
  }
  void tellReaper();
}

async function tellReaper(): Promise<void> {
  const input = reaper();
  if (input) await new Promise((written) => input.write(`${[...groups].join(' ')}\n`, written));
}
