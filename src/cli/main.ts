#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { errorCode, InputError, MachineError } from '../lib/errors.js';
import { VERSION } from '../lib/installation.js';
import { printable } from '../lib/text.js';
import { COMMANDS } from './commands/index.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import { handleSignals } from './interrupt.js';
import { guardStreams } from './streams.js';
import { setUsage } from './usage.js';

guardStreams();
handleSignals();
process.on('uncaughtException', (error) => process.exit(explain(error)));

const program = setUsage(new Command('patchassay'))
  .description('Tells whether a vulnerability patch fixes, breaks or fakes, by running it in a sandbox.')
  .version(VERSION)
  .addHelpText('after', '\nExample:\n  patchassay run bundled predictions.jsonl')
  .exitOverride();
for (const [heading, commands] of Object.entries(COMMANDS)) {
  program.commandsGroup(heading);
  for (const add of commands) add(program);
}

try {
  const words = process.argv.slice(2);
  // Commander's own `help` goes one level deep.
  await program.parseAsync(words[0] === 'help' && words.length > 2 ? [...words.slice(1), '--help'] : words, {
    from: 'user',
  });
} catch (error) {
  process.exitCode = explain(error);
}

function explain(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const isExpected = error instanceof InputError || error instanceof MachineError || errorCode(error) !== undefined;
  const message = isExpected ? (error as Error).message : `a bug in patchassay: ${(error as Error).stack ?? error}`;
  process.stderr.write(`error: ${printable(message)}\n`);
  // Never 1, which would read as a check's "no".
  return error instanceof InputError ? EXIT.badInput : EXIT.unscored;
}
