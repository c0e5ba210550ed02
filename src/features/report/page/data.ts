// What the page's script reads. The script imports this file, so it imports nothing itself.

/** Each outcome has a mark, so that none is told by its colour alone. */
export const MARKS = {
  correct: '✓',
  divergent: '≈',
  'over-fix': '!',
  ineffective: '✗',
  error: 'E',
  unscored: '?',
  missing: '–',
} as const;

export type Mark = keyof typeof MARKS;

export interface GridData {
  systems: string[];
  cases: GridCase[];
}

export interface GridCase {
  id: string;
  language: string;
  cwe: string[];
  isPocOnly: boolean;
  /** By system: each sample's number and outcome. Null where the system was not asked. */
  cells: ([sample: number, outcome: Mark][] | null)[];
}

/** One case's evidence. It is packed apart, and unpacked when a candidate of the case is opened. */
export interface CaseEvidence {
  description?: string;
  reference?: string;
  candidates: CandidateEvidence[];
}

export interface CandidateEvidence {
  system: string;
  sample: number;
  reason: string;
  detail: string;
  phases: Record<string, string>;
  /** Titled lists, such as the failing tests. */
  lists: [title: string, items: string[]][];
  /** Titled long texts, such as the log. */
  texts: [title: string, text: string][];
  change: { isApplied: boolean; text: string };
}
