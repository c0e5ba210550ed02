import { type Passage, splitAtFences } from './fences.js';
import { MAX_FILES, MAX_PATCH_BYTES, MAX_PATCH_LINES, requireAtMost } from './limits.js';
import { isBlank, isToolOutput, looksLikeMarkdown, startsCommit, startsHunk } from './line-kinds.js';
import type { FileSection, PatchLine } from './model.js';
import { parseSection, startsSection } from './parse-section.js';
import { type ApplyLog, excerpt } from './result.js';

/** One fenced diff, or everything that stands outside fences. */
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

/** Splits a submission into blocks of file sections. It needs no tree, and refuses nothing but size. */
export function parseBlocks(text: string, log: ApplyLog): DiffBlock[] {
  requireAtMost(Buffer.byteLength(text), MAX_PATCH_BYTES, 'bytes');
  const hasMark = text.startsWith('\ufeff');
  if (hasMark) log.repairs.add('ignored-byte-order-mark');
  const lines = toLines(hasMark ? text.slice(1) : text);
  const unterminated = text.endsWith('\n') ? undefined : lines.at(-1);

  const outside: DiffBlock = { fenced: false, sections: [], strays: [] };
  const blocks = [outside];
  const progress = { sections: 0, commits: 0, unterminated };
  for (const passage of splitAtFences(lines)) {
    const block = passage.fenced ? { fenced: true, sections: [], strays: [] } : outside;
    if (passage.fenced) blocks.push(block);
    readPassage(passage, block, progress, log);
  }
  return blocks;
}

function toLines(text: string): PatchLine[] {
  const texts = text.split('\n', MAX_PATCH_LINES + 2);
  if (texts.at(-1) === '') texts.pop();
  requireAtMost(texts.length, MAX_PATCH_LINES, 'lines');
  return texts.map((line, index) => {
    const carriageReturn = line.endsWith('\r');
    return { number: index + 1, text: carriageReturn ? line.slice(0, -1) : line, carriageReturn };
  });
}

interface Progress {
  sections: number;
  commits: number;
  unterminated: PatchLine | undefined;
}

function readPassage(passage: Passage, block: DiffBlock, progress: Progress, log: ApplyLog): void {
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
    if (!inMail && !isToolOutput(line.text)) log.repairs.add('extracted-from-reply');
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
  } else if (startsHunk(text)) {
    block.strays.push({ line: number, mayBeQuotation: false });
  } else if (text.startsWith('+') && !looksLikeMarkdown(text)) {
    block.strays.push({ line: number, mayBeQuotation: passage.fenced && !passage.interruptsHunk });
  }
}
