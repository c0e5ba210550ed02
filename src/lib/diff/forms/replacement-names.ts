// Finds the file that a SEARCH/REPLACE block means. The block does not say, and replies name it in many ways.
import type { FileTree } from '../changes.js';
import { fileIn } from '../folder-tree.js';
import { holdsOldLines } from '../holds-lines.js';
import type { Spend } from '../limits.js';
import { isBlank } from '../line-kinds.js';
import type { FileSection } from '../model.js';
import { normalisePath } from '../paths.js';
import { attempt, excerpt } from '../result.js';
import { asLabels } from './form.js';

const MAX_LINES_BACK = 20;
const MAX_LINE_LENGTH = 1000;
const MAX_FILES_SEARCHED = 5000;

const BARE_FENCE_OR_TAG = /^\s*(?:(?:`{3,}|~{3,})[\w+#-]*|<\/?[\w-]+>)\s*$/;
const PATH = /^[^\s()]*[./][\w-]+$/;
const PATH_WITH_FOLDER = /^(?!\/\/).+\/[^/]+\.\w+$/;
const ATTRIBUTE = /\b(?:path|file|file_?name|file_?path|name|title)=["']?([^"'>]+)/i;
const DECORATIONS = [
  /<\/?[\w-]+>|<!--|-->|\/\*|\*\//g,
  /^\s*(?:`{3,}|~{3,})(?:[\w+#-]*[: ])?/,
  /[`*"']/g,
  /^\s*(?:#+|\/\/|\+\+\+ b\/|[-+]+ |\d+\. )/,
  /^\s*(?:file ?name|file ?path|file|path):/i,
  /:\s*$/,
];

/** Gives a function that names each block in turn, from the lines between it and the block before. */
export function replacementNamer(tree: FileTree, spend: Spend): (block: FileSection, above: string[]) => FileSection {
  let lastStated: string | undefined;
  let lastUsed: string | undefined;
  return (block, above) => {
    const lines = above.slice(-MAX_LINES_BACK).filter((text) => text.length <= MAX_LINE_LENGTH);
    const stated = block.names?.new.replace(/^b\//, '') ?? statedName(lines, block.action === 'create', tree);
    lastStated = stated ?? lastStated;
    const mentioned = stated ? [] : mentionedFiles(lines, tree);
    const found = stated ? [stated] : findFiles(block, mentioned, lastStated, tree, spend);
    // The lines may be those that the block before has written. A new file has none to go by.
    const [name = block.action === 'create' ? undefined : lastUsed, other] = found;
    lastUsed = name;
    if (mentioned.includes(name ?? '')) lastStated = name;
    const named = { ...block, names: asLabels(name) };
    if (name === undefined || other === undefined) return named;
    return { ...named, problem: `it names no file, and could mean ${excerpt(name)} or ${excerpt(other)}` };
  };
}

/** A name that has the nearest line of text to itself. */
function statedName(lines: readonly string[], isNew: boolean, tree: FileTree): string | undefined {
  const line = lines.findLast((text) => !isBlank(text) && !BARE_FENCE_OR_TAG.test(text)) ?? '';
  const bare = ATTRIBUTE.exec(line)?.[1] ?? DECORATIONS.reduce((text, marks) => text.replace(marks, ''), line);
  const name = bare.trim().replaceAll('\\_', '_');
  // A bare word is a new `Makefile`, but otherwise more likely a heading or a fence's language.
  const isNewWord = isNew && /^\w+$/.test(line.trim());
  return PATH.test(name) || isNewWord || isFile(name, tree) ? name : undefined;
}

function mentionedFiles(lines: readonly string[], tree: FileTree): string[] {
  const words = lines.flatMap((line) => line.match(/[\p{L}\p{N}_@./-]*[\p{L}\p{N}_]/gu) ?? []);
  return [...new Set(words)].filter((word) => isFile(word, tree) || PATH_WITH_FOLDER.test(word));
}

/** The files that the block could mean. The SEARCH lines choose among those that the reply names, or else among all. */
function findFiles(
  block: FileSection,
  mentioned: readonly string[],
  lastStated: string | undefined,
  tree: FileTree,
  spend: Spend,
): string[] {
  const hasLines = (name: string): boolean =>
    isFile(name, tree) && holdsOldLines(fileIn(tree, normalisePath(name)), block.hunks, spend);
  const likely = [...new Set([...mentioned, lastStated ?? ''])].filter(hasLines);
  if (likely.length > 0) return likely;
  if (mentioned.length > 0) return [...mentioned];
  const searchesAll = lastStated === undefined && tree.paths().length <= MAX_FILES_SEARCHED;
  return searchesAll ? tree.paths().filter(hasLines) : [];
}

function isFile(name: string, tree: FileTree): boolean {
  const path = attempt(() => normalisePath(name));
  return typeof path === 'string' && fileIn(tree, path) !== null;
}
