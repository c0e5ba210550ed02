import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { type Command, Option } from 'commander';
import { REWARD_SCALES, type RewardScale } from '../../features/serve/reward.js';
import { counted } from '../../lib/text.js';
import { addCommand, wholeNumber } from '../flags.js';
import { type GradingFlags, gradingOptionsOf, withGradingFlags } from '../grading-flags.js';
import { gentleInterrupt } from '../interrupt.js';
import { print, printJson, warn } from '../output.js';
import { withProgress } from '../progress.js';

interface Flags extends GradingFlags {
  port?: number;
  host?: string;
  token?: string;
  reward?: RewardScale;
  reveal?: boolean;
  prepare?: boolean;
  maxQueue?: number;
  maxBody?: number;
  exitWithStdin?: boolean;
}

export function addServe(program: Command): void {
  const description = 'judge patches on demand, over HTTP';
  const reward = '`graded` also pays a little for a failed attempt (default: binary)';
  withGradingFlags(addCommand(program, 'serve', description, 'serve bundled --port 0 --json'))
    .argument('<suite>', 'a folder of cases, `bundled` or `full`')
    .option('--port <n>', '0 takes a free one (default: 8731)', wholeNumber(0))
    .option('--host <address>', 'any but a loopback address needs a token (default: 127.0.0.1)')
    .option('--token <text>', 'that every request must carry; PATCHASSAY_TOKEN keeps it out of the process list')
    .addOption(new Option('--reward <scale>', reward).choices(REWARD_SCALES))
    .option('--reveal', "let answers show the fix, hidden tests' names and their logs")
    .option('--prepare', 'prepare every case before listening, and not at its first request')
    .option('--max-queue <n>', 'predictions that may wait or run; past that, 429 (default: 1024)', wholeNumber(1))
    .option('--max-body <MiB>', 'of a request; past that, 413 (default: 16)', wholeNumber(1))
    .option('--exit-with-stdin', 'stop when standard input ends, as it does when the starting program dies')
    .action(serveUntilStopped);
}

async function serveUntilStopped(suite: string, flags: Flags): Promise<void> {
  const { serve } = await import('../../features/serve/serve.js');
  const { port, host, reward, reveal, prepare, maxQueue, maxBody } = flags;
  // Left alone, V8 lets garbage grow to several times the live heap, which an operator cannot tell from a leak.
  setFlagsFromString('--heap-growing-percent=50');
  const leaveAtOnce = (): boolean => process.kill(process.pid, 'SIGTERM');
  if (flags.exitWithStdin) process.stdin.on('end', leaveAtOnce).resume();
  try {
    const { close, ...address } = await withProgress(({ onProgress }) =>
      serve(suite, {
        ...gradingOptionsOf(flags),
        port,
        host,
        token: flags.token ?? (process.env.PATCHASSAY_TOKEN || undefined),
        reward,
        reveal,
        prepare,
        maxQueue,
        maxBodyBytes: maxBody && maxBody * 1024 * 1024,
        onProgress,
        onWarning: warn,
      }),
    );
    // A program that stops its own server needs no word about it.
    const notice = flags.exitWithStdin ? '' : 'Finishing the requests under way.';
    const stops = [once(gentleInterrupt(notice), 'abort')];
    // From here on the end of input is no signal, since a starter may well send both, and a second signal cuts requests off.
    if (flags.exitWithStdin) stops.push(once(process.stdin.off('end', leaveAtOnce), 'end'));
    if (flags.json) printJson(address);
    else print(`Serving ${counted(address.cases, 'case')} at ${address.url}`);
    await Promise.race(stops);
    await close();
  } finally {
    if (flags.exitWithStdin) process.stdin.destroy();
  }
}
