// What the page's script reads. The script imports this file, so it needs nothing of Node's.
import type { CaseGroup } from '../glossary/case-groups.js';
import type { Mark } from '../glossary/verdicts.js';

/** Each outcome has a symbol, so that none is told by its colour alone. */
export const SYMBOLS: Readonly<Record<Mark, string>> = {
  correct: '✓',
  divergent: '≈',
  'over-fix': '!',
  ineffective: '✗',
  error: 'E',
  unscored: '?',
  missing: '–',
};

/** The ids of the elements that hold the packed data. A case is known by its position in the index. */
export const PACK_IDS = {
  index: 'pack-index',
  details: (position: number): string => `pack-details-${position}`,
  texts: (position: number, batch: number): string => `pack-texts-${position}-${batch}`,
};

/** All that a filter needs. It is the only pack that is read when the page opens. */
export interface PageIndex {
  /** Best first. */
  systems: string[];
  /** Patches are many and their verdicts few, so each is stored once. */
  verdicts: IndexedVerdict[];
  cases: IndexedCase[];
}

export interface IndexedVerdict {
  outcome: Mark;
  reason: string;
  flags: string[];
  /** The stages of the funnel that it passed. */
  passes: string[];
}

export interface IndexedCase {
  id: string;
  aliases: string[];
  project?: string;
  language: string;
  cwe: string[];
  description?: string;
  group: CaseGroup;
  /** By position in `systems` and in `verdicts`. A system that was asked and did not answer has a `missing` one. */
  patches: [system: number, sample: number, verdict: number][];
}

/** Unpacked when the case, or one of its patches, is opened. */
export interface CaseDetails {
  facts: [name: string, value: string][];
  /** How hard the case is to pass with a wrong patch, in sentences. */
  strength: string[];
  reference?: DiffFile[];
  patches: PatchDetails[];
}

export interface PatchDetails {
  system: string;
  sample: number;
  detail: string;
  /** Only the phases that the case has. */
  phases: [phase: string, status: string][];
  /** Why it failed, such as the failing tests. */
  failures: TitledList[];
  remarks: TitledList[];
  /** The pack that has its texts, and its position there. */
  texts: [batch: number, position: number];
}

export type TitledList = [title: string, items: string[]];

/** The long texts of a patch. A page holds as many as fit. */
export interface PatchTexts {
  isApplied: boolean;
  files: DiffFile[];
  log?: MarkedLog;
  transcript?: string;
}

export interface DiffFile {
  /** Absent for text that is not a diff. */
  path?: string;
  text: string;
  /** It is new and holds no code, like a log that an agent left behind. */
  isIncidental: boolean;
}

export interface MarkedLog {
  phase: string;
  lines: string[];
  /** In the order of their lines. */
  marks: LogMark[];
}

export interface LogMark {
  line: number;
  /** Where its message ends. */
  lastLine: number;
  label: string;
  /** It is one of the failures that decided the verdict. */
  counts: boolean;
}
