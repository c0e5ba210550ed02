import { flatten } from '../../../../languages/syntax/flat-tree.js';
import type { Syntax } from '../../../../languages/syntax/parser.js';
import { type Multiset, sharedBy, sizeOf } from '../multiset.js';
import { Ngrams, precisionCounts, total } from '../ngrams.js';
import { splitAtSpaces, strip } from '../python-text.js';
import { withoutComments } from './comments.js';
import { extractDataflow } from './dataflow.js';
import { KEYWORDS } from './keywords.js';
import { subtreesOf } from './subtrees.js';

/** The reference measures a pair of the tokens and their weights where it means the tokens. */
const WEIGHTED_REFERENCE_LENGTH = 2;

/** Counts that `codebleuOf` turns into a score, and that add up over a corpus. */
export function codebleuCounter(fix: string, syntax: Syntax): (candidate: string) => number[] {
  const grams = new Ngrams(splitAtSpaces(fix));
  const weights = [...grams.words.keys()].map((word) => (KEYWORDS[syntax.language].has(word) ? 1 : 0.2));
  const weighed = (counts: ArrayLike<number>, order: number): number =>
    order > 0 ? total(counts) : weights.reduce((sum, weight, word) => sum + weight * (counts[word] as number), 0);
  const wanted = grams.counts.map((counts, order) => Math.max(1, weighed(counts, order)));
  const reference = parseStructure(fix, syntax);
  return (candidate) => {
    const words = splitAtSpaces(candidate);
    const clipped = grams.clipped(words);
    const { subtrees, flows } = candidate === fix ? reference : parseStructure(candidate, syntax);
    const offered = new Set(subtrees);
    return [
      ...precisionCounts(clipped, words.length, grams.tokens.length),
      ...clipped.flatMap((matches, order) => [weighed(matches, order), wanted[order] as number]),
      words.length,
      WEIGHTED_REFERENCE_LENGTH,
      reference.subtrees.filter((subtree) => offered.has(subtree)).length,
      reference.subtrees.length,
      sharedBy(reference.flows, flows),
      sizeOf(reference.flows),
    ];
  };
}

function parseStructure(text: string, syntax: Syntax): { subtrees: number[]; flows: Multiset<string> } {
  const source = withoutComments(strip(text), syntax.language);
  const { nodes, depth } = syntax.read(source, flatten);
  const [root] = nodes;
  return {
    subtrees: subtreesOf(nodes, source),
    flows: root ? extractDataflow(root, depth, source, syntax.language) : new Map(),
  };
}
