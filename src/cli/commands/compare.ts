import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../lib/errors.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, filterOf, list, type StudyFlags, studyOptionsOf, withStudyFlags } from '../flags.js';
import { printBlocks, printJson, warnUnused } from '../output.js';

type Labels = Record<string, string[]>;

interface Flags extends StudyFlags {
  expected?: string;
  column?: string;
  label?: Labels;
}

export function addCompare(program: Command): void {
  const description = 'whether one system is really better than another, or how verdicts agree with published ones';
  withStudyFlags(addCommand(program, 'compare', description, 'compare new-agent old-agent'))
    .argument('[a]', 'a system in the store')
    .argument('[b]', 'another')
    .option('--expected <file>', 'compare with this table of outcomes, in place of two systems')
    .option('--column <name>', 'its column of outcomes (default: outcome, label, result and the like)')
    .option('--label <label=outcomes>', 'the outcomes that agree with one of its labels; once for each', addLabel)
    .action(async (a: string | undefined, b: string | undefined, flags: Flags) => {
      const { expected } = flags;
      if (expected === undefined ? b === undefined : a !== undefined)
        throw new InputError('name two systems, or give --expected FILE');
      const { hasStore, missingStore } = await import('../../store/database.js');
      if (!hasStore(flags.store)) throw missingStore(flags.store);
      await (expected === undefined ? compareSystems(String(a), String(b), flags) : compareTable(expected, flags));
    });
}

async function compareSystems(a: string, b: string, flags: Flags): Promise<void> {
  warnUnused({ '--system': flags.system, '--column': flags.column, '--label': flags.label }, '--expected');
  const { compare } = await import('../../features/report/analysis/compare.js');
  const comparison = await compare(a, b, { store: flags.store, only: filterOf(flags) });
  if (flags.json) return printJson(comparison);
  const { comparisonBlocks } = await import('../../features/report/sections/differences.js');
  await printBlocks(comparisonBlocks(comparison));
}

async function compareTable(file: string, flags: Flags): Promise<void> {
  const { compareWithExpected } = await import('../../features/report/analysis/expected.js');
  const options = { ...studyOptionsOf(flags), column: flags.column, labels: flags.label };
  const comparison = await compareWithExpected(file, options);
  if (comparison.disagreements.length > 0) process.exitCode = EXIT.saidNo;
  else if (comparison.unscored > 0) process.exitCode = EXIT.unscored;
  if (flags.json) return printJson(comparison);
  const { expectedBlocks } = await import('../../features/report/sections/expected.js');
  await printBlocks(expectedBlocks(comparison));
}

function addLabel(text: string, earlier: Labels = {}): Labels {
  const at = text.lastIndexOf('=');
  if (at < 1) throw new InvalidArgumentError('It must look like compile_success=ineffective,over-fix.');
  return { ...earlier, [text.slice(0, at)]: list(text.slice(at + 1).toLowerCase()) };
}
