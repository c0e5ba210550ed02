import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { once } from '../../../lib/memo.js';
import { endGroup, trackGroup } from '../../host/orphans.js';
import type { Features } from './features.js';
import type { Launch, Launcher } from './launcher.js';
import { whileAlive } from './processes.js';

/** A sandbox on its way. */
export interface Starting {
  /** With the host's number for its first process, once the edits are made. Undefined if it ends before that. */
  ready: Promise<number | undefined>;
  ended: Promise<number | null>;
}

/** Sees a sandbox through its start. Its command runs when the launcher answers on `ready`. */
export function startHandshake(launcher: Launcher, launch: Launch, { dropsRoot }: Features): Starting {
  let firstProcess: number | undefined;
  let hasEnded = false;
  let onTracked: (pid: number) => void;
  let onReady: () => void = () => undefined;
  const tracked = new Promise<number>((resolve) => {
    onTracked = resolve;
  });
  const waiting = new Promise<void>((resolve) => {
    onReady = resolve;
  });
  const onCreated = (pid: number): void => {
    if (hasEnded) return;
    firstProcess = pid;
    // `--new-session` takes it out of the launcher's group, and it binds itself to its parent only later.
    void trackGroup(pid).then(() => onTracked(pid));
    if (!dropsRoot) return;
    // If this fails, so does bubblewrap, and its message is the one to show.
    whileAlive(() => mapAllUsers(pid));
    launcher.answer('release');
  };
  const ended = launcher.launch(launch, { onCreated, onReady }).finally(() => {
    hasEnded = true;
    if (firstProcess !== undefined) endGroup(firstProcess);
  });
  return { ended, ready: Promise.race([waiting.then(() => tracked), ended.then(() => undefined)]) };
}

const identityMaps = once((): [string, string][] =>
  ['uid_map', 'gid_map'].map((map) => {
    const ranges = readFileSync(`/proc/self/${map}`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/));
    return [map, ranges.map(([first, , count]) => `${first} ${first} ${count}\n`).join('')];
  }),
);

function mapAllUsers(pid: number): void {
  for (const [map, ranges] of identityMaps()) writeFileSync(`/proc/${pid}/${map}`, ranges);
}

/** The kernel lets a namespace's first process end only after all the others. */
export async function waitUntilEmpty(pid: number): Promise<void> {
  const file = `/proc/${pid}/status`;
  for (let waited = 0; waited < 30_000 && existsSync(file); waited += 2) {
    const status = whileAlive(() => readFileSync(file, 'utf8'));
    if (status === undefined || /^State:\s*[ZX]/m.test(status)) return;
    await sleep(2);
  }
}
