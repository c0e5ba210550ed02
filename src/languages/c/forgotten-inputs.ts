import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { isMakefile, readStatements } from './makefile.js';

const WORD = /[\w./+-]+/g;

/**
 * A Makefile's rule for a shipped file may run a script that it does not list as a prerequisite. If that script has
 * changed, this gives the prerequisites that the rule does list: touching them makes the rule run.
 */
export function findForgottenInputs(base: FileTree, changed: readonly string[]): string[] {
  return base
    .paths()
    .filter(isMakefile)
    .flatMap((makefile) => findInMakefile(makefile, base, changed));
}

function findInMakefile(makefile: string, base: FileTree, changed: readonly string[]): string[] {
  const lines = bytesAsText(fileIn(base, makefile)).split('\n');
  const statements = readStatements(lines);
  const variables = new Map<string, string>();
  for (const { names, isRule, start, end } of statements) {
    const [name = ''] = names;
    if (!isRule) variables.set(name, `${variables.get(name) ?? ''} ${lines.slice(start, end).join(' ')}`);
  }
  const inProject = (word: string): string => posix.join(posix.dirname(makefile), word);
  const isShipped = (path: string): boolean => base.paths().includes(path);
  const pathsIn = (text: string): string[] => expandWords(text, variables).map(inProject);

  return statements.flatMap(({ names, isRule, start, end }) => {
    const targets = names.map(inProject);
    if (!isRule || !targets.some(isShipped) || targets.some((path) => changed.includes(path))) return [];
    const [head = '', ...recipe] = lines.slice(start, end);
    if (!pathsIn(recipe.join(' ')).some((path) => changed.includes(path))) return [];
    return pathsIn(head).filter((path) => isShipped(path) && !targets.includes(path));
  });
}

/** The words of a text, and those of every variable that they lead to. */
function expandWords(text: string, variables: ReadonlyMap<string, string>): string[] {
  const words = new Set(text.match(WORD));
  for (const word of words) {
    for (const inner of variables.get(word)?.match(WORD) ?? []) words.add(inner);
  }
  return [...words];
}
