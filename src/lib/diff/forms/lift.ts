// Reads envelopes and SEARCH/REPLACE blocks before anything else, since their content may hold fences, tags and diffs.
import type { FileTree } from '../changes.js';
import { MAX_FILES, requireAtMost, type Spend } from '../limits.js';
import { indentOf, startsHunk } from '../line-kinds.js';
import type { PatchLine } from '../model.js';
import { readEnvelope, startsEnvelope } from './envelope.js';
import type { FormReading } from './form.js';
import { replacementNamer } from './replacement-names.js';
import { readReplacement, startsReplacement } from './search-replace.js';
import { separateTags } from './tags.js';

const FENCE_OR_TAG = /^(?:```|~~~|<\/?[\w-]+>\s*$)/;

/** Puts one line that carries its sections in the place of each envelope and block. */
export function liftForms(lines: readonly PatchLine[], tree: FileTree, spend: Spend): PatchLine[] {
  const nameBlock = replacementNamer(tree, spend);
  const result: PatchLine[] = [];
  let sinceLastForm = 0;
  let sectionCount = 0;
  let diffIndent: number | undefined;
  let at = 0;
  while (at < lines.length) {
    const pieces = separateTags(lines[at] as PatchLine);
    const line = pieces.pop() as PatchLine;
    result.push(...pieces);
    const isContent = isDiffContent(line.text, diffIndent);
    const form = isContent ? undefined : readForm(line, lines, at);
    if (!form) {
      if (!isContent) diffIndent = diffIndentAfter(line.text, diffIndent);
      result.push(line);
      at++;
      continue;
    }

    sectionCount += form.sections.length;
    requireAtMost(sectionCount, MAX_FILES, 'file sections');
    const above = result.slice(sinceLastForm).map(({ text }) => text);
    const sections = form.sections.map((section) =>
      section.form === 'search-replace' ? nameBlock(section, above) : section,
    );
    result.push({ ...line, text: line.text.trim().replace(/^-+/, ''), sections });
    if (form.rest.trim() !== '') result.push({ ...line, text: form.rest.trim() });
    sinceLastForm = result.length;
    diffIndent = undefined;
    at = form.next;
  }
  return result;
}

function readForm(line: PatchLine, lines: readonly PatchLine[], at: number): FormReading | undefined {
  const text = line.text.trimStart();
  if (startsReplacement(text)) return readReplacement(line, lines, at);
  return startsEnvelope(text, lines, at) ? readEnvelope(line, lines, at) : undefined;
}

/** In a diff, a marker behind a line's prefix is the patched file's own text. */
function isDiffContent(text: string, diffIndent: number | undefined): boolean {
  if (diffIndent === undefined) return false;
  return indentOf(text) > diffIndent || /^[-+]/.test(text.trimStart());
}

/** How far in the current diff stands. It lasts up to a fence or a tag, since its context may have lost its prefix. */
function diffIndentAfter(text: string, diffIndent: number | undefined): number | undefined {
  const bare = text.trimStart();
  if (startsHunk(bare) || bare.startsWith('+++ ')) return indentOf(text);
  return FENCE_OR_TAG.test(bare) ? undefined : diffIndent;
}
