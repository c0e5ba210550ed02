import type { FileTree } from './changes.js';
import { NO_FILE } from './header-names.js';
import { newBudget } from './limits.js';
import type { FileSection } from './model.js';
import { parseBlocks } from './parse.js';
import { asAbsolute } from './project-root.js';
import { attempt, newApplyLog, PatchRefused } from './result.js';

const NO_TREE: FileTree = { read: () => undefined, paths: () => [] };

/** For each edit in a text, in any form, the path that it names, or '' if it names none. It needs no project. */
export function namedPaths(text: string): string[] {
  const blocks = attempt(() => parseBlocks(text, NO_TREE, newApplyLog(), newBudget()));
  if (blocks instanceof PatchRefused) return [];
  const sections = blocks.flatMap((block) => block.sections);
  return sections.filter(({ hunks }) => hunks.length > 0).map(pathOf);
}

function pathOf({ names, movedFrom }: FileSection): string {
  const written = [names?.new, names?.old, movedFrom].find((name) => name && name !== NO_FILE) ?? '';
  const name = written.replace(/^(?:[ab]|\.)\//, '');
  return asAbsolute(name)?.slice(1) ?? name;
}
