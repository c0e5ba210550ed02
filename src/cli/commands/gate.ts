import type { Command } from 'commander';
import type { GateOptions } from '../../features/gate/gate.js';
import { InputError } from '../../lib/errors.js';
import { requireWritable, writeOutput } from '../../lib/output-file.js';
import { EXIT } from '../exit-codes.js';
import {
  addCommand,
  type ExecutionFlags,
  executionOptionsOf,
  repeated,
  withResourceFlags,
  withToolchainFlag,
} from '../flags.js';
import { indented, paint, print, printBlocks, printJson, warn } from '../output.js';

interface Flags extends ExecutionFlags, Pick<GateOptions, 'head' | 'dir' | 'poc' | 'pocExpect' | 'accept'> {
  base?: string;
  markdown?: string;
  junit?: string;
}

export function addGate(program: Command): void {
  const description = 'say whether a branch of this repository is shown to fix something, and breaks nothing';
  const command = withToolchainFlag(
    withResourceFlags(addCommand(program, 'gate', description, 'gate --base origin/main')),
  )
    .option('--base <ref>', 'what the branch is to be merged into; required')
    .option('--head <ref>', 'the branch (default: HEAD)')
    .option('--dir <dir>', "the project's folder (default: the current one)")
    .option('--poc <command>', "a reproduction that fails while the flaw is there, in place of the branch's tests")
    .option('--poc-expect <pattern>', 'what its output must match')
    .option('--accept <test>', 'a test of the base that may fail; * is any text', repeated)
    .option('--markdown <file>', 'write a comment or a job summary; - is standard output')
    .option('--junit <file>', 'write JUnit XML')
    .action(runGate);
  command
    .command('init')
    .description('write a patchassay.yaml to fill in')
    .addHelpText('after', '\nIt takes --dir and --json too.\n\nExample:\n  patchassay gate init')
    .action(async () => {
      const { initGate } = await import('../../features/gate/init.js');
      const { dir, json } = command.opts<Flags>();
      const file = await initGate(dir);
      if (json) printJson({ file });
      else print(`Wrote ${file}. The gate reads it from the base, so commit it there.`);
    });
}

async function runGate(flags: Flags): Promise<void> {
  if (flags.base === undefined)
    throw new InputError('--base must name what the branch is to be merged into, such as origin/main');
  const toOutput = [flags.markdown === '-', flags.junit === '-', flags.json].filter(Boolean).length;
  if (toOutput > 1) throw new InputError('only one of --json, --markdown - and --junit - can have standard output');
  for (const file of [flags.markdown, flags.junit]) if (file !== undefined) requireWritable(file);
  const { gate } = await import('../../features/gate/gate.js');
  const { decisiveLog, gateAsJunit, gateAsMarkdown, gateBlocks } = await import('../../features/gate/report.js');
  const result = await gate(flags.base, { ...flags, ...executionOptionsOf(flags), onWarning: warn });
  if (flags.json) printJson(result);
  if (toOutput === 0) {
    await printBlocks(gateBlocks(result));
    if (decisiveLog(result)) print(`\n${paint('dim', indented(decisiveLog(result)))}`);
  }
  if (flags.markdown !== undefined) writeOutput(flags.markdown, gateAsMarkdown(result));
  if (flags.junit !== undefined) writeOutput(flags.junit, gateAsJunit(result));
  if (result.outcome !== 'correct') process.exitCode = result.outcome === 'unscored' ? EXIT.unscored : EXIT.saidNo;
}
