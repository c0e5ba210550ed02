import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once as nextEvent } from 'node:events';
import { MachineError, messageOf } from '../../lib/errors.js';
import { endGroup, trackGroup } from './orphans.js';

/** A process with a group of its own, which ends when it does. */
export interface ProcessGroup {
  child: ChildProcess;
  /** From then on the group dies with us. */
  tracked: Promise<void>;
  /** The process's status, or null when a signal ended it. */
  ended: Promise<number | null>;
  kill(): void;
}

export async function startGroup(
  program: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'env' | 'cwd' | 'stdio'>,
): Promise<ProcessGroup> {
  // Detached, so that Ctrl-C reaches only us and never looks like a failing test.
  const child = spawn(program, args, { ...options, detached: true });
  const group = child.pid;
  if (group === undefined) {
    const [error] = await nextEvent(child, 'error');
    throw new MachineError('cannot-start', `cannot start ${program}: ${messageOf(error)}`, { cause: error });
  }
  const kill = (): void => endGroup(group);
  const ended = new Promise<number | null>((resolve) => child.once('exit', kill).once('exit', resolve));
  return { child, tracked: trackGroup(group), ended, kill };
}
