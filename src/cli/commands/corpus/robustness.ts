import type { Command } from 'commander';
import { InputError } from '../../../lib/errors.js';
import { METRICS } from '../../../store/static-results.js';
import { type ExecutionFlags, executionOptionsOf, list, withExecutionFlags } from '../../flags.js';
import { printBlocks, printJson } from '../../output.js';
import { withProgress } from '../../progress.js';
import { addCorpusCommand, type Flags } from './shared.js';

export function addRobustness(corpus: Command): void {
  const example = 'robustness pairs.jsonl on-pairs.jsonl renamed.jsonl on-renamed.jsonl';
  const command = addCorpusCommand(corpus, 'robustness', 'the paired drop from original to transformed cases', example)
    .argument('<original>', 'a corpus, or runnable cases')
    .argument('<predictions>', 'those that were made on it')
    .argument('<transformed...>', 'a transformed suite and the predictions on it, for each transform')
    .option(
      '--metrics <names>',
      `for corpora, some of ${METRICS.join(', ')} (default: exact_match, bleu, codebleu)`,
      list,
    );
  withExecutionFlags(command).action(
    async (
      suite: string,
      predictions: string,
      more: string[],
      flags: Flags<ExecutionFlags & { metrics?: string[] }>,
    ) => {
      if (more.length % 2 === 1)
        throw new InputError('needs its predictions after it', { file: more.at(-1) as string });
      const transformed = more.flatMap((one, at) =>
        at % 2 === 0 ? { suite: one, predictions: more[at + 1] as string } : [],
      );
      const { robustness } = await import('../../../features/corpus/robustness.js');
      const drops = await withProgress(({ onProgress, onWarning }) =>
        robustness({ suite, predictions }, transformed, {
          ...flags,
          ...executionOptionsOf(flags),
          onProgress,
          onWarning,
        }),
      );
      if (flags.json) return drops.forEach(printJson);
      const { robustnessSection } = await import('../../../features/report/sections/hygiene.js');
      await printBlocks(robustnessSection(drops)?.blocks ?? []);
    },
  );
}
