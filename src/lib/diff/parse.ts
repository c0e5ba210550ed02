import { absolutePathPlacer } from './absolute-paths.js';
import type { FileTree } from './changes.js';
import { type Passage, splitAtFences } from './fences.js';
import { liftForms } from './forms/lift.js';
import { withoutReasoning } from './forms/reasoning.js';
import { splitAtTags } from './forms/tags.js';
import { MAX_PATCH_BYTES, MAX_PATCH_LINES, requireAtMost, type Spend } from './limits.js';
import { startsCommit, textAt } from './line-kinds.js';
import type { FileSection, PatchLine } from './model.js';
import { type DiffBlock, readPassage } from './parse-passage.js';
import type { ApplyLog } from './result.js';

/** Splits a submission into blocks of file sections. The tree only helps to tell which files they name. */
export function parseBlocks(text: string, tree: FileTree, log: ApplyLog, spend: Spend): DiffBlock[] {
  requireAtMost(Buffer.byteLength(text), MAX_PATCH_BYTES, 'bytes');
  const hasMark = text.startsWith('\ufeff');
  if (hasMark) log.repairs.add('ignored-byte-order-mark');
  const lines = toLines(hasMark ? text.slice(1) : text);
  const unterminated = text.endsWith('\n') ? undefined : lines.at(-1);

  const outside = newBlock(false);
  const blocks = [outside];
  const progress = { sections: 0, commits: 0, unterminated };
  for (const passage of toPassages(lines, tree, log, spend)) {
    const block = passage.fenced || passage.tagged ? newBlock(passage.fenced) : outside;
    if (block !== outside) blocks.push(block);
    for (const part of betweenForms(passage)) readPassage(part, block, progress, log);
    if (passage.tagged) for (const section of block.sections) section.repairs.push('extracted-from-tags');
    for (const form of blocksOfForms(passage)) blocks.push(form);
  }

  const sections = blocks.flatMap((block) => block.sections);
  const placePaths = absolutePathPlacer(sections, tree, spend);
  return blocks.map((block) => ({ ...block, sections: block.sections.map(placePaths) }));
}

function newBlock(fenced: boolean, sections: FileSection[] = []): DiffBlock {
  return { fenced, sections, strays: [] };
}

function toPassages(lines: PatchLine[], tree: FileTree, log: ApplyLog, spend: Spend): Passage[] {
  // Fences, tags and markers in a mail belong to its commit message.
  if (startsCommit(textAt(lines, 0))) return [{ fenced: false, interruptsHunk: false, lines }];
  const answer = withoutReasoning(liftForms(lines, tree, spend), log);
  return splitAtFences(answer).flatMap((passage) => splitAtTags(passage, spend));
}

/** No hunk runs on past an envelope or a SEARCH/REPLACE block. */
function betweenForms(passage: Passage): Passage[] {
  const parts: PatchLine[][] = [[]];
  for (const line of passage.lines) {
    if (line.sections) parts.push([]);
    else parts.at(-1)?.push(line);
  }
  return parts.map((lines) => ({ ...passage, lines }));
}

/** Each envelope is a block, and so are all of a passage's SEARCH/REPLACE blocks together. */
function blocksOfForms({ lines, fenced }: Passage): DiffBlock[] {
  const forms = lines.flatMap(({ sections }) => (sections ? [sections] : []));
  const envelopes = forms.filter(([first]) => first?.form === 'envelope');
  const replacements = forms.flat().filter((section) => section.form === 'search-replace');
  return [...envelopes, replacements]
    .filter((sections) => sections.length > 0)
    .map((sections) => newBlock(fenced, sections));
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
