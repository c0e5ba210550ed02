// Tells the tag that closes a patch from the same tag in the patched file.
import type { Spend } from '../limits.js';
import { fitsInHunk, isBlank, looksLikeMarkdown, nextText, startsHunk, textAt } from '../line-kinds.js';
import type { PatchLine } from '../model.js';

const LAST_TAG = /(?:<\/[\w:-]{1,41}>|\]\]>|\[\/[A-Z_]{1,40}\])$/;
const MAX_NESTING = 4;

export interface ClosingLine {
  /** What stands before the tags. */
  content: string;
  tags: string[];
}

/** Reads the expected tags at the end of a line, apart from those that the line opens itself. */
export function readClosingTags(text: string, expected: ReadonlySet<string>): ClosingLine | undefined {
  if (expected.size === 0) return undefined;
  const tags: string[] = [];
  let content = text.trimEnd();
  while (tags.length < MAX_NESTING) {
    const tag = LAST_TAG.exec(content.slice(-50))?.[0];
    if (tag === undefined || !expected.has(tag) || tags.includes(tag)) break;
    if (content.split(openingOf(tag)).length >= content.split(tag).length) break;
    content = content.slice(0, -tag.length);
    tags.push(tag);
  }
  return tags.length > 0 ? { content, tags } : undefined;
}

/** A tag at the end of a hunk's line is the file's own if the hunk goes on, or the same tag closes the patch later. */
export function diffContinuesAfter(
  lines: readonly PatchLine[],
  at: number,
  { tags }: ClosingLine,
  spend: Spend,
): boolean {
  const next = nextText(lines, at);
  if (next === '') return false;
  if (startsHunk(next) || (fitsInHunk(next) && !isBlank(next) && !looksLikeMarkdown(next))) return true;
  return tags.some((tag) => closesLater(lines, at, tag, spend));
}

function closesLater(lines: readonly PatchLine[], after: number, tag: string, spend: Spend): boolean {
  const opening = openingOf(tag);
  for (let at = after + 1; at < lines.length; at++) {
    const text = textAt(lines, at);
    spend(1 + text.length / 64);
    if (!fitsInHunk(text) && text.includes(opening)) return false;
    if (text.trimEnd().endsWith(tag)) return true;
  }
  return false;
}

/** Without its end, since attributes may come first. */
function openingOf(closing: string): string {
  return closing === ']]>' ? '<![CDATA[' : closing.replace('/', '').slice(0, -1);
}
