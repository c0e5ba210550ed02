import type { Command } from 'commander';
import { print, printJson, warn } from '../../output.js';
import { addCorpusCommand, type Flags, partOf, printCounts } from './shared.js';

export function addContext(corpus: Command): void {
  addCorpusCommand(
    corpus,
    'context <suite>',
    'the rows that cannot be fixed from the function alone',
    'context pairs.jsonl',
  ).action(async (suite: string, flags: Flags<object>) => {
    const { corpusContext } = await import('../../../features/corpus/context.js');
    const found = await corpusContext(suite, {
      ...flags,
      onWarning: warn,
      onResult: flags.json ? printJson : undefined,
    });
    if (flags.json) return;
    print(`Fixes that use names from outside the function: ${partOf(found.needContext, found.rows)}.`);
    print(`Counting the language's standard names too: ${partOf(found.needContextOrStandard, found.rows)}.`);
    printCounts('Rows by kind of name (--json lists the names)', found.kinds);
    print('\n`patchassay report` now splits the scores on these rows by it.');
  });
}
