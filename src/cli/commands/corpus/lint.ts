import type { Command } from 'commander';
import type { LintOptions } from '../../../features/corpus/lint.js';
import { list } from '../../flags.js';
import { print, printJson, warn } from '../../output.js';
import { addCorpusCommand, type Flags, partOf, printCounts } from './shared.js';

export function addLint(corpus: Command): void {
  addCorpusCommand(
    corpus,
    'lint <corpus>',
    'find damaged rows, test code and conflicting labels',
    'lint bigvul.csv --out clean.jsonl',
  )
    .option('--out <file>', 'write the rows that have no problem')
    .option('--ignore <problems>', 'these do not count, such as lost-return-type', list)
    .action(async (file: string, flags: Flags<LintOptions>) => {
      const { lintCorpus } = await import('../../../features/corpus/lint.js');
      const { rows, clean, problems } = await lintCorpus(file, {
        ...flags,
        onWarning: warn,
        onResult: flags.json ? printJson : undefined,
      });
      if (flags.json) return;
      print(`Clean rows: ${partOf(clean, rows)}${flags.out ? `, written to ${flags.out}` : ''}.`);
      printCounts('Problems (--json names the rows)', problems);
    });
}
