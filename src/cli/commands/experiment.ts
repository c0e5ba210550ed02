import type { Command } from 'commander';
import type { ExperimentOptions } from '../../features/experiment/experiment.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, type CommonFlags, wholeNumber } from '../flags.js';
import { withCorpusFlags } from '../function-flags.js';
import { callOptionsOf, concludeCalls, withCallFlags } from '../model-flags.js';
import { inform, print, printJson } from '../output.js';
import { withProgress } from '../progress.js';

export function addExperiment(program: Command): void {
  const description = 'run a grid of models, prompts and budgets through generation, scoring and the report';
  withCorpusFlags(withCallFlags(addCommand(program, 'experiment', description, 'experiment design.yaml --dry-run')))
    .argument('<file>', 'the design, in YAML')
    .option('--out <dir>', "for the predictions and the report (default: the file's name)")
    .option('--suite <suite>', "in place of the file's")
    .option('--pool <table>', "in place of the file's")
    .option('-j, --jobs <n>', 'commands that run at once (default: the number of cores)', wholeNumber(1))
    .action(async (file: string, flags: CommonFlags & ExperimentOptions) => {
      const { experiment } = await import('../../features/experiment/experiment.js');
      const { report, ...totals } = await withProgress(({ above, ...listeners }) =>
        experiment(file, { ...flags, ...callOptionsOf(flags), ...listeners }),
      );
      if (flags.json) printJson({ ...totals, written: report?.written ?? [] });
      else if (report) print(`${report.text}\n\nWrote ${report.written.join(' and ')}.`);
      concludeCalls(totals, flags);
      if (totals.unscored === 0) return;
      inform(`Incomplete: ${totals.unscored} of the patches and labels could not be scored.`);
      process.exitCode = EXIT.unscored;
    });
}
