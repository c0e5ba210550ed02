import type { Command } from 'commander';
import type { SampleOptions } from '../../../features/corpus/sample.js';
import { InputError } from '../../../lib/errors.js';
import { counted } from '../../../lib/text.js';
import { list, wholeNumber } from '../../flags.js';
import { print, printJson, warn } from '../../output.js';
import { addCorpusCommand, type Flags, printCounts, withSeedFlag } from './shared.js';

export function addSample(corpus: Command): void {
  const example = 'sample bigvul.csv --top-cwes 7 --per-cwe 29 --pool 3 --subsets 10 --out test.jsonl';
  withSeedFlag(addCorpusCommand(corpus, 'sample <corpus>', 'a seeded draw, stratified by weakness', example))
    .requiredOption('--out <file>', 'the sample')
    .requiredOption('--per-cwe <n>', 'rows of each weakness', wholeNumber(1))
    .option('--cwe <ids>', 'only these weaknesses', list)
    .option('--top-cwes <n>', 'only the weaknesses with the most rows', wholeNumber(1))
    .option('--pool-size, --pool <n>', 'few-shot examples of each weakness, in FILE-pool.jsonl', wholeNumber(0))
    .option('--subsets <sizes>', 'subsets with so many rows a weakness, in FILE-N.jsonl', (text) =>
      list(text).map(wholeNumber(1)),
    )
    .option('--min-lines <n>', 'the fewest lines of the vulnerable and of the fixed function', wholeNumber(0))
    .option('--max-lines <n>', 'the most lines of each', wholeNumber(1))
    .option('--min-characters <n>', 'the fewest characters of each', wholeNumber(0))
    .option('--max-characters <n>', 'the most characters of each', wholeNumber(1))
    .action(async (file: string, flags: Flags<SampleOptions & { cwe?: string[] }>) => {
      for (const [unit, least = 0, most = least] of [
        ['lines', flags.minLines, flags.maxLines],
        ['characters', flags.minCharacters, flags.maxCharacters],
      ] as const)
        if (least > most) throw new InputError(`--min-${unit} is more than --max-${unit}`);
      const { sampleCorpus } = await import('../../../features/corpus/sample.js');
      const sampled = await sampleCorpus(file, { ...flags, cwes: flags.cwe, onWarning: warn });
      if (flags.json) return printJson(sampled);
      for (const written of sampled.files) print(`Wrote ${counted(written.rows, 'row')} to ${written.file}`);
      printCounts('Drawn', sampled.strata);
      printCounts('Rows that could not be drawn', sampled.excluded);
    });
}
