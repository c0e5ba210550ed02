import type { Command } from 'commander';
import type { OverlapOptions } from '../../../features/corpus/overlap/overlap.js';
import { share } from '../../flags.js';
import { print, printJson, warn } from '../../output.js';
import { addCorpusCommand, type Flags, partOf, printCounts } from './shared.js';

export function addOverlap(corpus: Command): void {
  addCorpusCommand(
    corpus,
    'overlap <train> <test>',
    'the test rows that a training set gives away',
    'overlap train.jsonl test.jsonl',
  )
    .option('--threshold <share>', 'the similarity of near duplicates, from 0.5 to 1 (default: 0.7)', share)
    .option('--out <file>', 'write the test rows that overlap with nothing')
    .action(async (train: string, test: string, flags: Flags<OverlapOptions>) => {
      const { corpusOverlap } = await import('../../../features/corpus/overlap/overlap.js');
      const found = await corpusOverlap(train, test, {
        ...flags,
        onWarning: warn,
        onResult: flags.json ? printJson : undefined,
      });
      if (flags.json) return;
      print(`Test rows that overlap with the training set: ${partOf(found.overlapping, found.test)}.`);
      printCounts('By kind (--json names the rows)', found.kinds);
      print('\n`patchassay report` now splits the scores on this test set into overlapping and clean rows.');
    });
}
