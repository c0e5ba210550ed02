import { type Command, Option } from 'commander';
import type { TransformOptions } from '../../../features/corpus/transform.js';
import { TRANSFORM_NAMES } from '../../../features/corpus/transforms/names.js';
import { counted } from '../../../lib/text.js';
import { type ExecutionFlags, executionOptionsOf, withExecutionFlags } from '../../flags.js';
import { print, printJson, warnUnused } from '../../output.js';
import { withProgress } from '../../progress.js';
import { addCorpusCommand, type Flags, partOf, printCounts, withSeedFlag } from './shared.js';

export function addTransform(corpus: Command): void {
  const description = 'the same flaws and fixes in other words, to test for memorisation';
  const example = 'transform pairs.jsonl --with rename-params --out renamed.jsonl';
  const command = addCorpusCommand(corpus, 'transform <suite>', description, example)
    .addOption(new Option('--with <name>', 'the transform').choices(TRANSFORM_NAMES).makeOptionMandatory())
    .requiredOption('--out <path>', 'a file for a corpus, a new folder for runnable cases')
    .option('--training <corpus>', 'where training-comment takes code from (default: the other rows)')
    .option('--strict', 'skip C and C++ rows that call a macro whose definition is out of sight');
  withExecutionFlags(withSeedFlag(command)).action(
    async (suite: string, flags: Flags<TransformOptions & ExecutionFlags>) => {
      if (!['training-comment', 'random'].includes(flags.with))
        warnUnused({ '--training': flags.training }, '--with training-comment');
      const { transformCorpus } = await import('../../../features/corpus/transform.js');
      const skippedRows: unknown[] = [];
      const totals = await withProgress(({ onProgress, onWarning }) =>
        transformCorpus(suite, {
          ...flags,
          ...executionOptionsOf(flags),
          onProgress,
          onWarning,
          onSkip: (row) => skippedRows.push(row),
        }),
      );
      if (flags.json) return printJson({ ...totals, skippedRows });
      print(`Transformed ${partOf(totals.written, totals.rows)}, into ${flags.out}.`);
      printCounts('Skipped (--json names them)', totals.skipped);
      if (totals.assumed > 0)
        print(
          `\nIn ${counted(totals.assumed, 'row')}, macros that are defined elsewhere were taken not to depend on what changed. --strict skips those.`,
        );
    },
  );
}
