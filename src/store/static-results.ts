// What a score, a compile and a scan keep in the store.

/** The groups of the paper's Table 8. The first two are the model's fault, and the next three are not. */
export const CAUSES = ['malformed', 'not-code', 'missing-context', 'toolchain', 'lost-return-type', 'other'] as const;

export type Cause = (typeof CAUSES)[number];

export interface Compiled {
  compiles: boolean;
  cause: Cause | null;
  /** The compiler's first error. */
  detail: string;
}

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

/** The rules that match a text, once for each match. Null when Semgrep could not read all of it. */
export type Findings = string[] | null;

export interface Scanned {
  /** `unparsed` goes before all else. `silent`: no rule matches the vulnerable function, so Semgrep knows nothing of this flaw. */
  status: 'removed' | 'remains' | 'introduced' | 'silent' | 'unparsed';
  before: Findings;
  after: Findings;
}
