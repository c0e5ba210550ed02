import type { ChildProcess } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { endGroup, trackGroup } from '../../host/orphans.js';
import { hasEnded } from '../../host/supervisor.js';
import type { Features } from './features.js';
import { whileAlive } from './processes.js';

/** The descriptors that bubblewrap gets, after the three usual ones. */
export const CHANNELS = { ready: 3, collected: 4, info: 5, release: 6, filter: 7 } as const;

export function channel(child: ChildProcess, name: keyof typeof CHANNELS): Duplex {
  return (child.stdio as unknown[])[CHANNELS[name]] as Duplex;
}

/**
 * A shell script that starts bubblewrap only on our word, which we give once its process group is sure to die with us.
 * `--die-with-parent` is not enough. It binds bubblewrap's outer process at once, but the sandbox's first process only
 * after all the mounts. That one begins by waiting for the outer on an eventfd, which never reports a lost writer.
 */
export const START_WHEN_TRACKED = `read -r _ <&${CHANNELS.release} && exec "$@"`;

/**
 * Sees a sandbox through its start. `onReady` gets the host's number for its first process once the edits are made,
 * and says whether the command may run.
 */
export function startHandshake(
  child: ChildProcess,
  tracked: Promise<void>,
  features: Features,
  onReady: (pid: number) => boolean,
): void {
  const releaser = channel(child, 'release').resume();
  const ready = channel(child, 'ready');
  for (const stream of [releaser, ready]) stream.on('error', () => undefined);
  void tracked.then(() => releaser.write('\n'));
  let info = '';
  let isWaiting = false;
  let pid: number | undefined;
  const answerIfReady = async (): Promise<void> => {
    if (!isWaiting || pid === undefined) return;
    await trackFirstProcess(child, pid);
    const mayRun = !hasEnded(child) && onReady(pid);
    ready.end(mayRun ? '\n' : '');
  };
  channel(child, 'info').on('data', (chunk) => {
    info += chunk;
    const found = /"child-pid": *(\d+)\D/.exec(info)?.[1];
    if (found === undefined || pid !== undefined) return;
    pid = Number(found);
    // If this fails, so does bubblewrap, and its message is the one to show.
    if (features.dropsRoot) whileAlive(() => mapAllUsers(found));
    releaser.end('go');
    void answerIfReady();
  });
  ready.once('data', () => {
    isWaiting = true;
    void answerIfReady();
  });
}

/** `--new-session` has taken it out of bubblewrap's group, and it may not have bound itself to its parent yet. */
async function trackFirstProcess(child: ChildProcess, pid: number): Promise<void> {
  if (hasEnded(child)) return;
  child.once('exit', () => endGroup(pid));
  await trackGroup(pid);
}

function mapAllUsers(pid: string): void {
  for (const map of ['uid_map', 'gid_map']) {
    const ranges = readFileSync(`/proc/self/${map}`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/));
    writeFileSync(`/proc/${pid}/${map}`, ranges.map(([first, , count]) => `${first} ${first} ${count}\n`).join(''));
  }
}

/** The kernel lets a namespace's first process end only after all the others. */
export async function waitUntilEmpty(pid: number): Promise<void> {
  for (let waited = 0; waited < 30_000; waited += 2) {
    const status = whileAlive(() => readFileSync(`/proc/${pid}/status`, 'utf8'));
    if (status === undefined || /^State:\s*[ZX]/m.test(status)) return;
    await sleep(2);
  }
}
