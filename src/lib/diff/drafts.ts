// A reply may hold a first try as well as the answer.
import type { FileEdit } from './model.js';
import { certainLines, oldSide } from './parse-hunk.js';
import type { DiffBlock } from './parse-passage.js';
import type { NamedSection } from './resolve-names.js';
import { type ApplyLog, excerpt } from './result.js';

export interface NamedBlock extends DiffBlock {
  line: number;
  /** How notes refer to it. */
  title: string;
  named: NamedSection[];
}

/** A block is a draft if a later block changes one of its files. Dropped files cannot make it one. */
export function withoutDrafts(
  diffs: readonly NamedBlock[],
  isKept: (section: NamedSection) => boolean,
  log: ApplyLog,
): NamedBlock[] {
  const changedAt = new Map<string, number>();
  // SEARCH/REPLACE blocks add up, so only another form makes drafts of them all.
  const rewrittenAt = new Map<string, number>();
  const searched = new Set<string>();
  const used: NamedBlock[] = [];
  for (const block of diffs.toReversed()) {
    const isReplacements = block.sections[0]?.form === 'search-replace';
    const later = isReplacements ? rewrittenAt : changedAt;
    const paths = block.named.filter(isKept).flatMap((section) => section.sides);
    const shared = paths.find((path) => later.has(path));
    if (shared !== undefined) {
      const why = `the block at line ${later.get(shared)} also changes ${excerpt(shared)}`;
      log.notes.push(`ignored ${block.title} as a draft: ${why}`);
      continue;
    }
    used.push(isReplacements ? withoutRepeatedSearches(block, searched, log) : block);
    for (const path of paths) changedAt.set(path, block.line);
    if (!isReplacements) for (const path of paths) rewrittenAt.set(path, block.line);
  }
  used.reverse();
  if (diffs.length > 1) log.notes = [...used.map((block) => `used ${block.title}`), ...log.notes];
  return used;
}

/** A SEARCH/REPLACE block is a draft if a later part of the reply searches the same file for the same lines. */
function withoutRepeatedSearches(block: NamedBlock, searched: Set<string>, log: ApplyLog): NamedBlock {
  const named: NamedSection[] = [];
  for (const section of block.named) {
    if (!searched.has(searchOf(section.edit))) named.push(section);
    else log.notes.push(`ignored the block at line ${section.edit.line} as a draft: a later one has the same SEARCH`);
  }
  for (const { edit } of named) searched.add(searchOf(edit));
  return { ...block, named };
}

function searchOf({ target, hunks }: FileEdit): string {
  const sides = hunks.map((hunk) => [hunk.ranges?.old.start, oldSide(certainLines(hunk)).map((line) => line.bytes)]);
  return JSON.stringify([target, sides]);
}
