import type { Command } from 'commander';
import type { GradingOptions } from '../runtime/executor/open-executor.js';
import { type ExecutionFlags, executionOptionsOf, wholeNumber, withExecutionFlags } from './flags.js';
import { warnUnused } from './output.js';

export interface GradingFlags extends ExecutionFlags {
  strict?: boolean;
  allPhases?: boolean;
  clean?: boolean;
  keepControls?: boolean;
  queue?: string;
  queueWait?: number;
}

/** The flags that `run` and `serve` share. */
export function withGradingFlags(command: Command): Command {
  return withExecutionFlags(command)
    .option('--strict', 'refuse a patch that needs any repair of its packaging')
    .option('--all-phases', 'run every phase, whatever fails')
    .option('--clean', 'rebuild from nothing: no compiler cache, and no verdict that used one')
    .option('--keep-controls', "keep passed controls in this machine's cache, and use those kept there, for any store")
    .option(
      '--queue <url>',
      'run on the workers of this Redis or Valkey server; --jobs is then how many are out at once (default: 256)',
    )
    .option('--queue-wait <seconds>', 'how long to wait while no worker takes a case (default: 600)', wholeNumber(0));
}

export function gradingOptionsOf(flags: GradingFlags): GradingOptions {
  const { strict, allPhases, clean, keepControls, queue, queueWait } = flags;
  if (queue === undefined) warnUnused({ '--queue-wait': queueWait }, '--queue');
  return { ...executionOptionsOf(flags), strict, allPhases, clean, keepControls, queue, queueWaitSeconds: queueWait };
}
