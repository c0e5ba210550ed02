import type { Command } from 'commander';
import type { GateOptions } from '../../features/gate/gate.js';
import { type GateResult, isPass } from '../../features/gate/result.js';
import { InputError } from '../../lib/errors.js';
import { requireWritable, writeOutput } from '../../lib/output-file.js';
import { printable } from '../../lib/text.js';
import { EXIT } from '../exit-codes.js';
import {
  addCommand,
  type ExecutionFlags,
  executionOptionsOf,
  repeated,
  wholeNumber,
  withResourceFlags,
  withToolchainFlag,
} from '../flags.js';
import { indented, inform, paint, print, printBlocks, printJson, warn, warnUnused } from '../output.js';
import { showPhases } from '../phase-log.js';

type OwnOption = 'head' | 'dir' | 'poc' | 'pocExpect' | 'accept' | 'breaksNothing' | 'model' | 'baseUrl' | 'deadline';

interface Flags extends ExecutionFlags, Pick<GateOptions, OwnOption> {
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
    .option('--breaks-nothing', "pass a branch that breaks none of the base's tests, even if nothing shows a fix")
    .option('--model <provider/name>', 'draft a test if the branch has none that shows the fix')
    .option('--base-url <url>', 'where the model is served')
    .option('--deadline <seconds>', 'give up after this time, with exit status 3', wholeNumber(1))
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
  if (flags.model === undefined) warnUnused({ '--base-url': flags.baseUrl }, '--model');
  const { gate } = await import('../../features/gate/gate.js');
  const report = await import('../../features/gate/report.js');
  const phases = showPhases();
  let verdictNotes = 0;
  const onVerdict = async (verdict: GateResult): Promise<void> => {
    phases.end();
    verdictNotes = verdict.notes.length;
    if (toOutput > 0) return inform(report.headlineOf(verdict));
    await printBlocks(report.verdictBlocks(verdict));
    for (const { title, text } of report.listingsOf(verdict)) print(`\n${title}:\n${paint('dim', indented(text))}`);
  };
  const listeners = { onWarning: warn, onPhase: phases.start, onVerdict };
  const result = await gate(flags.base, { ...flags, ...executionOptionsOf(flags), ...listeners }).finally(phases.end);
  if (flags.json) printJson(result);
  if (toOutput === 0 && report.extraBlocks(result).length > 0) await printBlocks(report.extraBlocks(result));
  if (toOutput === 0) for (const note of result.notes.slice(verdictNotes)) print(printable(note));
  if (flags.markdown !== undefined) writeOutput(flags.markdown, report.gateAsMarkdown(result));
  if (flags.junit !== undefined) writeOutput(flags.junit, report.gateAsJunit(result));
  if (!isPass(result)) process.exitCode = result.outcome === 'unscored' ? EXIT.unscored : EXIT.saidNo;
}
