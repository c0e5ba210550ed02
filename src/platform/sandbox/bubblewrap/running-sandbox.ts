import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFiles } from '../../host/scratch-files.js';
import type { Running } from '../../host/supervisor.js';
import { openOutputPipes } from '../pipes.js';
import type { Features } from './features.js';
import { type Starting, startHandshake } from './handshake.js';
import { Launcher } from './launcher.js';
import { systemCallFilter } from './system-calls.js';

/** Its streams are standard output, standard error and, if it collects any, the files. */
export interface RunningSandbox extends Running, Starting {
  hasEnded(): boolean;
  /** Call it once, after `ready`. */
  startCommand(): void;
}

const SIGNALLED = 128;

/** Builds a sandbox, up to where its command would start. */
export async function startSandbox(
  features: Features,
  args: readonly string[],
  collects: boolean,
): Promise<RunningSandbox> {
  const filter = join(filterFolder(), 'filter');
  const pipes = await openOutputPipes(collects ? 3 : 2);
  const streams = pipes.map(({ reader }) => reader);
  const [stdout = '', stderr = '', collected = '/dev/null'] = pipes.map(({ path }) => path);
  // Only the start script's own descriptor should write there, and not one that the command opens through /proc.
  if (collects) chmodSync(collected, 0o600);
  const launcher = await Launcher.take().catch((error) => {
    for (const pipe of pipes) pipe.release();
    for (const stream of streams) stream.destroy();
    throw error;
  });
  const launch = { command: [features.program, ...args], stdout, stderr, collected, filter };
  const starting = startHandshake(launcher, launch, features);
  let hasStarted = false;
  let hasEnded = false;
  const ended = starting.ended.then((status) => {
    hasEnded = true;
    for (const pipe of pipes) pipe.release();
    // A script that a signal ended may have left its answer unread, and the next would not wait for its own.
    if (hasStarted && status !== null && status < SIGNALLED) launcher.giveBack();
    else launcher.kill();
    return status;
  });
  return {
    ready: starting.ready,
    ended,
    streams,
    hasEnded: () => hasEnded,
    startCommand() {
      hasStarted = true;
      launcher.answer('ready');
    },
    kill() {
      // By then the launcher may serve another step.
      if (!hasEnded) launcher.kill();
    },
  };
}

const filterFolder = scratchFiles(() => ({ filter: systemCallFilter() }));
