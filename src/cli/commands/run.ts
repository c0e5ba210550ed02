import type { Command } from 'commander';
import type { RunResult } from '../../features/run/run.js';
import { counted } from '../../lib/text.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, type ExecutionFlags, executionOptionsOf, wholeNumber, withExecutionFlags } from '../flags.js';
import { inform, print, printBlocks, printJson, warnUnused } from '../output.js';
import { withProgress } from '../progress.js';
import { verdictLine } from '../verdict-line.js';

interface Flags extends ExecutionFlags {
  strict?: boolean;
  allPhases?: boolean;
  clean?: boolean;
  queue?: string;
  queueWait?: number;
}

export function addRun(program: Command): void {
  const description = 'judge patches by running them in a sandbox';
  withExecutionFlags(addCommand(program, 'run', description, 'run bundled predictions.jsonl'))
    .argument('<suite>', 'a folder of cases, or `bundled`')
    .argument('<predictions...>', 'JSON, JSON Lines, CSV, patch files or folders of them')
    .option('--strict', 'refuse a patch that needs any repair of its packaging')
    .option('--all-phases', 'run every phase, whatever fails')
    .option('--clean', 'rebuild from nothing: no compiler cache, and no verdict that used one')
    .option(
      '--queue <url>',
      'run on the workers of this Redis or Valkey server; --jobs is then how many are out at once (default: 256)',
    )
    .option('--queue-wait <seconds>', 'how long to wait while no worker takes a case (default: 600)', wholeNumber(0))
    .action(judge);
}

async function judge(suite: string, predictions: string[], flags: Flags): Promise<void> {
  if (flags.queue === undefined) warnUnused({ '--queue-wait': flags.queueWait }, '--queue');
  const { run } = await import('../../features/run/run.js');
  const totals = await withProgress(({ above, ...listeners }) =>
    run(suite, predictions, {
      ...executionOptionsOf(flags),
      ...listeners,
      strict: flags.strict,
      allPhases: flags.allPhases,
      clean: flags.clean,
      queue: flags.queue,
      queueWaitSeconds: flags.queueWait,
      onResult: (result: RunResult) => above(() => (flags.json ? printJson(result) : print(verdictLine(result)))),
    }),
  );
  if (!flags.json) {
    const { summarise } = await import('../../features/report/analysis/summary.js');
    const { outcomesSection } = await import('../../features/report/sections/outcomes.js');
    print('');
    const summaries = await summarise({ store: flags.store, run: totals.run });
    await printBlocks(outcomesSection(summaries).blocks);
    if (summaries.some(({ missing, cases }) => 2 * missing > cases))
      print('\nMost cases have no prediction. --case, --language and --cwe narrow a run or a report to those that do.');
    print(`\n${counted(totals.candidates, 'candidate')}, ${totals.cached} of them answered from the store.`);
    print('For the evidence: patchassay show CASE SYSTEM. For a page: patchassay report --html FILE');
  }
  if (totals.unscored > 0) {
    inform(`Incomplete: ${counted(totals.unscored, 'candidate')} could not be scored.`);
    process.exitCode = EXIT.unscored;
  }
}
