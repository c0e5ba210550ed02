import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { spellingOf, tokenize } from '../../../languages/syntax/lexer.js';
import { loadSyntax } from '../../../languages/syntax/parser.js';
import { once } from '../../../lib/memo.js';
import type { Metric, Scored } from '../../../store/static-results.js';
import { codebleuCounter } from './codebleu/index.js';
import { codebleuOf } from './codebleu/score.js';
import { diffF1 } from './diff-f1.js';
import { liveEdit } from './live-edit.js';
import { bleuOf, Ngrams, precisionCounts } from './ngrams.js';
import { wordsAndMarks } from './python-text.js';

/** One function pair with its candidates, so that the reference is read once for all of them. */
export interface ScoringTask {
  language: Language;
  before: string;
  after: string;
  candidates: string[];
  metrics: readonly Metric[];
}

export async function scoreTask({ language, before, after, candidates, metrics }: ScoringTask): Promise<Scored[]> {
  const wants = (...names: Metric[]): boolean => names.some((name) => metrics.includes(name));
  const countCodebleu = wants('codebleu', 'codebleu_strict')
    ? codebleuCounter(after, await loadSyntax(language))
    : undefined;
  const grams = once(() => new Ngrams(wordsAndMarks(after)));
  const depthIsCode = PACKS[language].syntax.blocks === 'indentation';
  const nesting = (text: string): string => (depthIsCode ? spellingOf(text, language) : '');
  const spelling = (text: string): string =>
    tokenize(text, language)
      .map((token) => (token.kind === 'comment' ? token.text.replace(/\s+/g, '') : token.text))
      .join(' ') + nesting(text);
  const fixed = once(() => spelling(after));
  const ofDiff = once(() => diffF1(before, after));
  const ofLiveEdit = once(() => liveEdit(before, after, language));
  const bare = (text: string): string => (text + nesting(text)).replace(/\s+/g, '');
  const original = bare(before);

  return candidates.map((candidate) => {
    const scored: Scored = { metrics: {}, counts: {}, changesNothing: bare(candidate) === original };
    const words = wants('bleu', 'jaccard') ? wordsAndMarks(candidate) : [];
    if (wants('exact_match')) scored.metrics.exact_match = Number(spelling(candidate) === fixed());
    if (wants('bleu')) {
      scored.counts.bleu = precisionCounts(grams().clipped(words), words.length, grams().tokens.length);
      scored.metrics.bleu = bleuOf(scored.counts.bleu);
    }
    if (wants('jaccard')) scored.metrics.jaccard = jaccard(new Set(words), grams().words);
    if (countCodebleu) {
      scored.counts.codebleu = countCodebleu(candidate);
      const { codebleu_strict, ...asReference } = codebleuOf(scored.counts.codebleu);
      Object.assign(scored.metrics, wants('codebleu') && asReference, wants('codebleu_strict') && { codebleu_strict });
    }
    if (wants('diff_f1')) scored.metrics.diff_f1 = ofDiff()(candidate);
    if (wants('live_edit')) scored.metrics.live_edit = ofLiveEdit()(candidate);
    return scored;
  });
}

function jaccard(a: ReadonlySet<string>, b: ReadonlyMap<string, number>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/** What a worker thread runs. */
export default async function scoreTasks(tasks: readonly ScoringTask[]): Promise<Scored[][]> {
  const results: Scored[][] = [];
  for (const task of tasks) results.push(await scoreTask(task));
  return results;
}
