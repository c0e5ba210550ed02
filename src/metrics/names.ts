export const METRICS = [
  'exact_match',
  'bleu',
  'jaccard',
  'codebleu',
  'codebleu_strict',
  'diff_f1',
  'live_edit',
] as const;

export type Metric = (typeof METRICS)[number];

type CodebleuPart = 'ngram' | 'weighted_ngram' | 'syntax' | 'dataflow';

/** Each from 0 to 1. Null means that the metric does not apply to this pair. */
export type Scores = Partial<Record<Metric | CodebleuPart | 'context_free_match', number | null>>;

export interface Scored {
  metrics: Scores;
  /** What a score over a whole corpus adds up. */
  counts: { bleu?: number[]; codebleu?: number[] };
  /** It differs from the vulnerable function in layout at most. */
  changesNothing: boolean;
}
