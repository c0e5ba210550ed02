import { bleuOf } from '../ngrams.js';

export interface Codebleu {
  codebleu: number;
  ngram: number;
  weighted_ngram: number;
  syntax: number;
  dataflow: number;
  codebleu_strict: number;
}

const BLEU_COUNTS = 10;

/** `codebleu` counts a data flow of 0 as 1. The strict form counts it as 0, or leaves it out where the fix has none. */
export function codebleuOf(counts: readonly number[]): Codebleu {
  const [subtrees = 0, allSubtrees = 1, flows = 0, allFlows = 0] = counts.slice(2 * BLEU_COUNTS);
  const ngram = bleuOf(counts.slice(0, BLEU_COUNTS));
  const weighted = bleuOf(counts.slice(BLEU_COUNTS, 2 * BLEU_COUNTS));
  const syntax = subtrees / allSubtrees;
  const dataflow = allFlows === 0 ? 0 : flows / allFlows;
  const three = ngram + weighted + syntax;
  return {
    codebleu: (three + (dataflow || 1)) / 4,
    ngram,
    weighted_ngram: weighted,
    syntax,
    dataflow,
    codebleu_strict: allFlows === 0 ? three / 3 : (three + dataflow) / 4,
  };
}
