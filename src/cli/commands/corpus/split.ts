import { type Command, Option } from 'commander';
import type { SplitOptions } from '../../../features/corpus/split.js';
import { counted } from '../../../lib/text.js';
import { share } from '../../flags.js';
import { print, printJson, warn } from '../../output.js';
import { addCorpusCommand, type Flags, withSeedFlag } from './shared.js';

export function addSplit(corpus: Command): void {
  const description = 'training and test sets with no commit, CVE or function on both sides';
  withSeedFlag(
    addCorpusCommand(corpus, 'split <corpus>', description, 'split bigvul.csv --by date --test 0.2 --out split'),
  )
    .addOption(
      new Option('--by <key>', 'what keeps the sets apart')
        .choices(['date', 'commit', 'project'])
        .makeOptionMandatory(),
    )
    .requiredOption('--out <dir>', 'gets train.jsonl and test.jsonl')
    .option('--test <share>', 'of the rows (default: 0.2)', share)
    .option('--validation <share>', 'write validation.jsonl too', share)
    .addOption(new Option('--at <date>', 'with --by date: the first day of the test set').conflicts('test'))
    .addOption(new Option('--date-order <order>', 'how to read 03/04/2020').choices(['dmy', 'mdy']))
    .option('--skip-missing', 'leave out the rows that lack the date, commit or project')
    .action(async (file: string, flags: Flags<SplitOptions>) => {
      const { splitCorpus } = await import('../../../features/corpus/split.js');
      for (const part of await splitCorpus(file, { ...flags, onWarning: warn })) {
        if (flags.json) printJson(part);
        else
          print(
            `Wrote ${counted(part.rows, 'row')} to ${part.file}${part.from ? ` (${part.from} to ${part.to})` : ''}`,
          );
      }
    });
}
