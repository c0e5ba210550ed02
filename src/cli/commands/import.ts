import type { Command } from 'commander';
import type { ImportOptions } from '../../features/importers/index.js';
import { counted, oneLine } from '../../lib/text.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, type CommonFlags } from '../flags.js';
import { print, printJson } from '../output.js';

export function addImport(program: Command): void {
  addCommand(program, 'import', 'convert another benchmark into a suite', 'import swe-bench instances.jsonl --out swe')
    .argument('<benchmark>', 'patcheval, swe-bench, sec-bench, vul4j or l-avrbench')
    .argument('<path>', "the benchmark's own table, or for l-avrbench its folder")
    .requiredOption('--out <dir>', 'the new suite')
    .option('--pin', "ask each image's registry for its digest")
    .option('--check', "run each case's controls, and try other versions of its language if they fail")
    .action(async (benchmark: string, path: string, flags: CommonFlags & ImportOptions) => {
      const { importSuite } = await import('../../features/importers/index.js');
      const results = await importSuite(benchmark, path, flags);
      const skipped = results.filter((result) => result.status === 'skipped');
      if (skipped.length === results.length) process.exitCode = EXIT.saidNo;
      if (flags.json) return results.forEach(printJson);
      for (const { case: id, reason } of skipped) print(oneLine(`skipped  ${id}: ${reason}`));
      const checks = results.flatMap((result) => (result.status === 'converted' && result.check) || []);
      const failed = checks.filter((check) => check.status !== 'valid');
      for (const { status, case: id, detail } of failed) print(oneLine(`${status}  ${id}: ${detail}`));
      const ran = flags.check ? `${checks.length - failed.length} can grade a patch` : 'ran none';
      print(`Converted ${results.length - skipped.length} of ${counted(results.length, 'case')}, and ${ran}.`);
      if (skipped.length < results.length && !flags.check)
        print(`To see which of them can judge a patch: patchassay check ${oneLine(flags.out)}`);
    });
}
