import { fitsInHunk } from '../line-kinds.js';
import type { PatchLine } from '../model.js';
import { startsSection } from '../parse-section.js';
import type { ApplyLog } from '../result.js';

const OPENING = /^\s*<(?:think|thinking|reasoning)>/i;
const CLOSING = /<\/(?:think|thinking|reasoning)>/i;

/** The edits in a model's reasoning are drafts, provided that its answer holds one too. */
export function withoutReasoning(lines: PatchLine[], log: ApplyLog): PatchLine[] {
  // Chat templates often write the opening tag themselves, so that the reply has only the closing one.
  const isOpened = OPENING.test(lines.find(({ text }) => text !== '')?.text ?? '');
  const end = lines.findIndex(({ text }) =>
    isOpened ? CLOSING.test(text) && !fitsInHunk(text) : text.trimEnd() === '</think>',
  );
  if (end < 0 || startsSection(lines, 0)) return lines;

  const startsEdit = (line: PatchLine, at: number): boolean => line.sections !== undefined || startsSection(lines, at);
  if (lines.findIndex(startsEdit) > end || lines.findLastIndex(startsEdit) < end) return lines;
  log.notes.push(`ignored the edits in the reasoning, which ends at line ${lines[end]?.number}`);
  return lines.slice(end);
}
