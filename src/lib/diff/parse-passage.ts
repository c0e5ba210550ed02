import type { Passage } from './fences.js';
import { endsReplacement } from './forms/search-replace.js';
import { MAX_FILES, requireAtMost } from './limits.js';
import {
  isBlank,
  isSubmoduleSummary,
  isToolOutput,
  looksLikeMarkdown,
  startsCommit,
  startsHunk,
} from './line-kinds.js';
import type { FileSection, PatchLine } from './model.js';
import { parseSection, startsSection } from './parse-section.js';
import { type ApplyLog, excerpt, PatchRefused } from './result.js';

/** One fenced or tagged diff, one envelope, a run of SEARCH/REPLACE blocks, or all the diffs that stand in the open. */
export interface DiffBlock {
  fenced: boolean;
  sections: FileSection[];
  /** Lines that look like part of a diff but follow no file header. */
  strays: StrayLine[];
}

export interface StrayLine {
  line: number;
  /** Replies often quote a few changed lines in a fence to explain them. */
  mayBeQuotation: boolean;
}

interface Progress {
  sections: number;
  commits: number;
  unterminated: PatchLine | undefined;
}

/** Adds the passage's unified diffs to the block. */
export function readPassage(passage: Passage, block: DiffBlock, progress: Progress, log: ApplyLog): void {
  const { lines } = passage;
  let inMail = false;
  let inMessage = false;
  let at = 0;
  while (at < lines.length) {
    if (startsSection(lines, at)) {
      at = readSection(passage, at, block, progress);
      inMessage = false;
      continue;
    }

    const line = lines[at] as PatchLine;
    at++;
    if (startsCommit(line.text)) {
      progress.commits++;
      inMail = true;
      inMessage = true;
    }
    if (inMessage || isBlank(line.text)) continue;
    readLineBetweenSections(line, passage, block, log);
    const isSubmoduleLog = /^ {2}[<>] /.test(line.text);
    if (!inMail && !isToolOutput(line.text) && !isSubmoduleLog) log.repairs.add('extracted-from-reply');
  }
}

/** Adds one file's section to the block, and returns the position after it. */
function readSection({ lines, fenced }: Passage, at: number, block: DiffBlock, progress: Progress): number {
  progress.sections++;
  requireAtMost(progress.sections, MAX_FILES, 'file sections');
  const { section, next } = parseSection(lines, at, { fenced, commit: progress.commits });
  const last = lines[next - 1];
  if (last?.number === progress.unterminated?.number) section.repairs.push('added-final-newline');
  block.sections.push(section);
  return next;
}

/** Records any sign that the line belongs to a change which no section holds. */
function readLineBetweenSections({ text, number }: PatchLine, passage: Passage, block: DiffBlock, log: ApplyLog): void {
  if (text.startsWith('Only in ')) {
    log.notes.push(`line ${number} names a file that the diff omits: ${excerpt(text)}`);
  } else if (isSubmoduleSummary(text)) {
    log.repairs.add('dropped-submodule');
    log.notes.push(`dropped line ${number}, which only describes a submodule: ${excerpt(text)}`);
  } else if (endsReplacement(text)) {
    throw new PatchRefused('not-a-patch', `the REPLACE marker at line ${number} follows no SEARCH marker`);
  } else if (startsHunk(text)) {
    block.strays.push({ line: number, mayBeQuotation: false });
  } else if (text.startsWith('+') && !looksLikeMarkdown(text)) {
    block.strays.push({ line: number, mayBeQuotation: passage.fenced && !passage.interruptsHunk });
  }
}
