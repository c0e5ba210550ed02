import type { FileMode } from './changes.js';
import type { Repair } from './result.js';

/** A line of the submission. A carriage return at its end is held apart: it may be content or packaging. */
export interface PatchLine {
  number: number;
  text: string;
  carriageReturn: boolean;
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
   * Longest first, each a prefix of the one before. The text alone cannot tell a Markdown bullet from a removed
   * line, so the file decides.
   */
  readings: HunkReading[];
}

export interface NamePair {
  old: string;
  new: string;
}

export interface BinaryData {
  method: 'literal' | 'delta';
  lines: string[];
}

/** What a patch says about one file, with names as they were written. */
export interface FileSection {
  line: number;
  /** Sections of one mail in a series share this number. */
  commit: number;
  action: 'edit' | 'create' | 'delete' | 'rename' | 'copy';
  gitNames?: NamePair | undefined;
  /** From the `---` and `+++` lines. */
  names?: NamePair;
  movedFrom?: string;
  movedTo?: string;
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
