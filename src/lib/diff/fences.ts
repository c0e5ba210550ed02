import { fitsInHunk, startsHunk } from './line-kinds.js';
import type { PatchLine } from './model.js';

/** The inside of one Markdown fence, or the text between two. */
export interface Passage {
  fenced: boolean;
  /** The fence opened straight after a hunk's line, so it may be part of that hunk. */
  interruptsHunk: boolean;
  /** It is a diff between tags. */
  tagged?: boolean;
  lines: PatchLine[];
}

interface Fence {
  indent: number;
  marks: string;
  info: string;
}

export function splitAtFences(lines: PatchLine[]): Passage[] {
  let passage: Passage = { fenced: false, interruptsHunk: false, lines: [] };
  const passages = [passage];
  const startPassage = (fenced: boolean, interruptsHunk: boolean): void => {
    passage = { fenced, interruptsHunk, lines: [] };
    passages.push(passage);
  };

  let open: Fence | undefined;
  let inHunk = false;
  for (const line of lines) {
    const fence = readFence(line.text);
    if (open && closes(fence, open)) {
      open = undefined;
      startPassage(false, false);
    } else if (open) {
      passage.lines.push(dedent(line, open.indent));
    } else if (opens(fence, inHunk)) {
      open = fence;
      startPassage(true, inHunk && passage.lines.at(-1)?.text !== '');
      inHunk = false;
    } else {
      passage.lines.push(line);
      inHunk = startsHunk(line.text) || (inHunk && fitsInHunk(line.text));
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

/** In a diff of a Markdown file, the file's own fences stand one column further in, behind their prefix. */
function opens(fence: Fence | undefined, inHunk: boolean): boolean {
  if (!fence) return false;
  return !inHunk || fence.indent === 0;
}

function closes(fence: Fence | undefined, open: Fence): boolean {
  if (!fence) return false;
  return fence.info === '' && fence.indent <= open.indent && fence.marks.startsWith(open.marks);
}

export function dedent(line: PatchLine, indent: number): PatchLine {
  if (indent === 0) return line;
  let cut = 0;
  while (cut < indent && line.text[cut] === ' ') cut++;
  return { ...line, text: line.text.slice(cut) };
}
