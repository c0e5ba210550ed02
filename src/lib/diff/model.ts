import type { FileMode } from './changes.js';
import type { Spend } from './limits.js';
import type { PatchRefused, Repair } from './result.js';

/** A line of the submission. A carriage return at its end is held apart: it may be content or packaging. */
export interface PatchLine {
  number: number;
  text: string;
  carriageReturn: boolean;
  /** The line stands for a whole envelope or SEARCH/REPLACE block, which has been read into these. */
  sections?: FileSection[];
}

export interface HunkLine {
  sign: ' ' | '+' | '-';
  /** With its line ending, unless a no-newline marker follows it. See bytes.ts. */
  bytes: string;
  number: number;
}

/** One opinion on where a hunk ends. */
export interface HunkReading {
  lines: HunkLine[];
  repairs: Repair[];
  /** The first line after this reading that looks like a change, and that it takes for prose. */
  ignoredLine?: number | undefined;
}

export interface LineRange {
  start: number;
  count: number;
}

export interface Hunk {
  line: number;
  ranges: { old: LineRange; new: LineRange } | undefined;
  /**
   * Longest first: the old side of each is a prefix of the one before. The text alone cannot tell a Markdown bullet
   * from a removed line, so the file decides.
   */
  readings: HunkReading[];
  /** In an envelope: lines of the file that the hunk comes after, outermost first. */
  anchors?: string[];
  /** In an envelope: the hunk belongs at the end of the file. */
  endsFile?: boolean;
}

export interface NamePair {
  old: string;
  new: string;
}

export interface BinaryData {
  method: 'literal' | 'delta';
  lines: string[];
}

export type Form = 'envelope' | 'search-replace';

/** What a patch says about one file, with names as they were written. */
export interface FileSection {
  line: number;
  /** Sections of one mail in a series share this number. */
  commit: number;
  action: 'edit' | 'create' | 'delete' | 'rename' | 'copy';
  gitNames?: NamePair | undefined;
  /** From the `---` and `+++` lines. */
  names?: NamePair | undefined;
  movedFrom?: string | undefined;
  movedTo?: string | undefined;
  /** Why its absolute path has no one place in the tree. */
  unplaced?: PatchRefused;
  /** What it was written as, if not as a unified diff. */
  form?: Form;
  /** It creates the file whether or not there is one. */
  overwrites?: boolean;
  oldMode?: FileMode | undefined;
  newMode?: FileMode | undefined;
  blobs?: NamePair | undefined;
  hunks: Hunk[];
  binary?: BinaryData;
  /** The section names a change without holding it. */
  placeholder?: 'binary-stub' | 'submodule';
  /** Kept here rather than raised, because neither counts if the section is dropped. */
  problem?: string;
  repairs: Repair[];
}

/** A section with its paths in the tree. The two differ only in a rename or a copy. */
export interface FileEdit extends FileSection {
  source: string;
  target: string;
}

export interface SearchableFile {
  lines: readonly string[];
  keys: readonly string[];
  /** A second key for each line that is not UTF-8, by its position. */
  legacyKeys: ReadonlyMap<number, string>;
  /** Built on first use: a clean patch never searches. */
  positions?: Map<string, number[]>;
  spend: Spend;
}
