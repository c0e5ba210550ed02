// Tags around a patch, such as `<patch>`. Prompts choose their own names, so any name will do.
import { dedent, type Passage } from '../fences.js';
import type { Spend } from '../limits.js';
import { fitsInHunk, indentOf, isBlank, nextText, startsHunk } from '../line-kinds.js';
import type { PatchLine } from '../model.js';
import { diffContinuesAfter, readClosingTags } from './closing-tags.js';

const OPENING = /<([A-Za-z][\w:-]{0,40})(?: [^<>]{0,300})?>|<!\[CDATA\[|\[([A-Z_]{1,40})\]/g;
const STARTS_DIFF = /^ {0,16}(?:diff -|--- \S|Index: )/;
const EDIT_AFTER_TAG = /(?<=[>[\]]) ?(?=diff --git |--- \S|\*\*\* Begin Patch|<{4,9} SEARCH|```)/;
const MAX_TAGS_LENGTH = 500;

/** Gives a tag a line of its own where it is glued to the start of a patch, or to a closing fence. */
export function separateTags(line: PatchLine): PatchLine[] {
  const { text } = line;
  if (fitsInHunk(text) || startsHunk(text)) return [line];
  const cutAt = (at: number): PatchLine[] => [
    { ...line, text: text.slice(0, at) },
    { ...line, text: text.slice(at).trimStart() },
  ];
  if (/^`{3,32}<\//.test(text)) return cutAt(text.indexOf('<'));
  const edit = text.search(EDIT_AFTER_TAG);
  return edit > 0 && closingTagsFor(text.slice(0, edit)).length > 0 ? cutAt(edit) : [line];
}

/** What would close the tags with which this text ends. */
function closingTagsFor(text: string): string[] {
  const end = text.trimEnd().slice(-MAX_TAGS_LENGTH);
  if (!/[>[\]]$/.test(end)) return [];
  const tags = [...end.matchAll(OPENING)];
  if (!end.endsWith(tags.at(-1)?.[0] ?? '\n')) return [];
  return tags.map(([, name, bracketed]) => {
    if (name) return `</${name}>`;
    return bracketed ? `[/${bracketed}]` : ']]>';
  });
}

interface TagScan {
  passages: Passage[];
  /** The tags that would close those that are open. */
  expected: Set<string>;
  /** How far in the tagged diff stands. */
  indent: number;
  inDiff: boolean;
}

/** A diff that follows an opening tag becomes a passage of its own. A closing tag ends any passage. */
export function splitAtTags(outer: Passage, spend: Spend): Passage[] {
  const { lines } = outer;
  const scan: TagScan = { passages: [{ ...outer, lines: [] }], expected: new Set(), indent: 0, inDiff: false };
  const keep = (line: PatchLine): void => void scan.passages.at(-1)?.lines.push(line);
  const startPassage = (tagged: boolean, indent: number): void => {
    scan.passages.push({ fenced: outer.fenced, interruptsHunk: false, tagged, lines: [] });
    scan.indent = indent;
    scan.inDiff = false;
  };

  for (const [at, original] of lines.entries()) {
    const line = dedent(original, scan.indent);
    const closing = readClosingTags(line.text, scan.expected);
    const mayBeContent = scan.inDiff && fitsInHunk(line.text);
    if (closing && !(mayBeContent && diffContinuesAfter(lines, at, closing, spend))) {
      for (const tag of closing.tags) scan.expected.delete(tag);
      if (!isBlank(closing.content)) keep({ ...line, text: closing.content });
      startPassage(false, 0);
      keep({ ...line, text: line.text.slice(closing.content.length) });
      continue;
    }
    keep(line);
    if (readOpeningTags(line.text, lines, at, scan)) startPassage(true, indentOf(nextText(lines, at)));
  }
  return scan.passages;
}

/** Records the tags that the line opens. True if a diff follows them. */
function readOpeningTags(text: string, lines: readonly PatchLine[], at: number, scan: TagScan): boolean {
  scan.inDiff ||= startsHunk(text) || text.startsWith('+++ ');
  if (startsHunk(text) || (scan.inDiff && fitsInHunk(text))) return false;
  const opensDiff = closingTagsFor(text).length > 0 && STARTS_DIFF.test(nextText(lines, at));
  // Within a diff, a tag may be context that has lost its prefix.
  if (scan.inDiff && !opensDiff) return false;
  const leadingTag = text.startsWith('<') ? text.slice(0, text.indexOf('>') + 1) : '';
  for (const tag of [...closingTagsFor(leadingTag), ...closingTagsFor(text)]) {
    if (opensDiff || !text.includes(tag)) scan.expected.add(tag);
  }
  return opensDiff;
}
