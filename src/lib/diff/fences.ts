import { fitsInHunk, startsCommit, startsHunk } from './landmarks.js';
import type { PatchLine } from './model.js';

/** The inside of one Markdown fence, or the text between two. */
export interface Passage {
  fenced: boolean;
  /** The fence opened straight after a hunk's line, so it may be part of that hunk. */
  interruptsHunk: boolean;
  lines: PatchLine[];
}

interface Fence {
  indent: number;
  marks: string;
  info: string;
}

export function splitAtFences(lines: PatchLine[]): Passage[] {
  // Fences in a mail belong to its commit message.
  if (startsCommit(lines[0]?.text ?? '')) return [{ fenced: false, interruptsHunk: false, lines }];

  let passage: Passage = { fenced: false, interruptsHunk: false, lines: [] };
  const passages = [passage];
  let open: Fence | undefined;
  let inHunk = false;
  for (const line of lines) {
    const fence = readFence(line.text);
    // In a diff of a Markdown file, the file's own fences stand one column further in, behind their prefix.
    const opens = !open && fence && !(inHunk && fence.indent > 0);
    if (opens || (open && fence && closes(fence, open))) {
      open = opens ? fence : undefined;
      passage = { fenced: open !== undefined, interruptsHunk: inHunk && passage.lines.at(-1)?.text !== '', lines: [] };
      passages.push(passage);
      inHunk = false;
    } else {
      passage.lines.push(open?.indent ? dedent(line, open.indent) : line);
      inHunk = !open && (startsHunk(line.text) || (inHunk && fitsInHunk(line.text)));
    }
  }
  return passages;
}

function readFence(text: string): Fence | undefined {
  const match = /^( {0,16})(`{3,32}|~{3,32})/.exec(text);
  if (!match) return undefined;
  const [whole, indent = '', marks = ''] = match;
  const info = text.slice(whole.length).trim();
  return info.includes(marks.charAt(0)) ? undefined : { indent: indent.length, marks, info };
}

function closes(fence: Fence, open: Fence): boolean {
  return fence.info === '' && fence.indent <= open.indent && fence.marks.startsWith(open.marks);
}

function dedent(line: PatchLine, indent: number): PatchLine {
  let cut = 0;
  while (cut < indent && line.text[cut] === ' ') cut++;
  return { ...line, text: line.text.slice(cut) };
}
