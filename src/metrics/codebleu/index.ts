import { flatten } from '../../syntax/flat-tree.js';
import type { Syntax } from '../../syntax/parser.js';
import { type Multiset, sharedBy, sizeOf } from '../multiset.js';
import { bleuOf, Ngrams, precisionCounts, total } from '../ngrams.js';
import { splitAtSpaces, strip } from '../python-text.js';
import { withoutComments } from './comments.js';
import { dataflowOf } from './dataflow.js';
import { KEYWORDS } from './keywords.js';
import { subtreesOf } from './subtrees.js';

export interface Codebleu {
  codebleu: number;
  ngram: number;
  weighted_ngram: number;
  syntax: number;
  dataflow: number;
  codebleu_strict: number;
}

const BLEU_COUNTS = 10;
/** The reference measures a pair of the tokens and their weights where it means the tokens. */
const WEIGHTED_REFERENCE_LENGTH = 2;

/** Counts that `codebleuOf` turns into a score, and that add up over a corpus. */
export function codebleuCounter(fix: string, syntax: Syntax): (candidate: string) => number[] {
  const grams = new Ngrams(splitAtSpaces(fix));
  const weights = [...grams.words.keys()].map((word) => (KEYWORDS[syntax.language].has(word) ? 1 : 0.2));
  const weighed = (counts: ArrayLike<number>, order: number): number =>
    order > 0 ? total(counts) : weights.reduce((sum, weight, word) => sum + weight * (counts[word] as number), 0);
  const wanted = grams.counts.map((counts, order) => Math.max(1, weighed(counts, order)));
  const reference = structureOf(fix, syntax);
  return (candidate) => {
    const words = splitAtSpaces(candidate);
    const clipped = grams.clipped(words);
    const { subtrees, flows } = candidate === fix ? reference : structureOf(candidate, syntax);
    const offered = new Set(subtrees);
    return [
      ...precisionCounts(clipped, words.length, grams.tokens.length),
      ...clipped.flatMap((matches, order) => [weighed(matches, order), wanted[order] as number]),
      ...[words.length, WEIGHTED_REFERENCE_LENGTH],
      ...[reference.subtrees.filter((subtree) => offered.has(subtree)).length, reference.subtrees.length],
      ...[sharedBy(reference.flows, flows), sizeOf(reference.flows)],
    ];
  };
}

/** `codebleu` counts a data flow of 0 as 1. The strict form counts it as 0, or leaves it out where the fix has none. */
export function codebleuOf(counts: readonly number[]): Codebleu {
  const [subtrees = 0, allSubtrees = 1, flows = 0, allFlows = 0] = counts.slice(2 * BLEU_COUNTS);
  const ngram = bleuOf(counts.slice(0, BLEU_COUNTS));
  const weighted = bleuOf(counts.slice(BLEU_COUNTS, 2 * BLEU_COUNTS));
  const [syntax, dataflow] = [subtrees / allSubtrees, allFlows === 0 ? 0 : flows / allFlows];
  const three = ngram + weighted + syntax;
  return {
    codebleu: (three + (dataflow || 1)) / 4,
    ...{ ngram, weighted_ngram: weighted, syntax, dataflow },
    codebleu_strict: allFlows === 0 ? three / 3 : (three + dataflow) / 4,
  };
}

function structureOf(text: string, syntax: Syntax): { subtrees: (number | string)[]; flows: Multiset<string> } {
  const source = withoutComments(strip(text), syntax.language);
  const { nodes, depth } = syntax.read(source, flatten);
  const [root] = nodes;
  return { subtrees: subtreesOf(nodes), flows: root ? dataflowOf(root, depth, source, syntax.language) : new Map() };
}
