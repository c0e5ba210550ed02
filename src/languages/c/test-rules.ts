import { posix } from 'node:path';
import type { FileState, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { type RestoreContext, restoreAsText, type SettingsChange, type TestCalls } from '../test-runner.js';
import { harnessNamesIn, isMakefileTemplate, withoutOrphans } from './automake.js';
import { isCMakeScript, testArgumentsIn } from './cmake.js';
import { isMakefile, restoreTestRules, testRulesText } from './makefile.js';

export function restoreMakeRules(change: SettingsChange, { targets, newStems }: RestoreContext): FileState {
  return restoreAsText(change, (original, patched) =>
    restoreTestRules(original, patched, targets, (word) => isNewInput(word, newStems)),
  );
}

export function restoreAutomakeRules(change: SettingsChange, { targets, newStems }: RestoreContext): FileState {
  return restoreAsText(change, (original, patched) => {
    const names = [...targets, ...harnessNamesIn(`${original}\n${patched}`)];
    const restored = restoreTestRules(original, patched, names, (word) => isNewInput(word, newStems));
    return withoutOrphans(patched, restored);
  });
}

/** A library, or a source or object of a file that the patch adds. */
function isNewInput(word: string, newStems: ReadonlySet<string>): boolean {
  if (/^-l\w+$/.test(word)) return true;
  return /^[\w./-]+\.(c|cc|cpp|cxx|h|o)$/.test(word) && newStems.has(posix.parse(word).name);
}

export function wordsOfMakeTests({ targets, namesATarget }: TestCalls, base: FileTree): string[] {
  if (!namesATarget) return [];
  const makefiles = base.paths().filter(isMakefile);
  return makefiles.flatMap((path) => splitRules(testRulesText(bytesAsText(fileIn(base, path)), targets)));
}

export function wordsOfAutomakeTests(calls: TestCalls, base: FileTree): string[] {
  return wordsOfGenerator(calls, base, isMakefileTemplate, (text) =>
    testRulesText(text, [...calls.targets, ...harnessNamesIn(text)]).split(/\s+/),
  );
}

export function wordsOfCMakeTests(calls: TestCalls, base: FileTree): string[] {
  return wordsOfGenerator(calls, base, isCMakeScript, (text) => testArgumentsIn(text, calls.targets));
}

/** CMake and Automake name a path from the root or from their file's own folder, often after a variable. */
function wordsOfGenerator(
  { scripts, namesATarget }: TestCalls,
  base: FileTree,
  isItsFile: (path: string) => boolean,
  wordsIn: (text: string) => string[],
): string[] {
  if (!namesATarget && !scripts.some((script) => /\bctest\b/.test(script))) return [];
  return base
    .paths()
    .filter(isItsFile)
    .flatMap((path) =>
      wordsIn(bytesAsText(fileIn(base, path)))
        .map((word) => word.replace(/^\$[({]\w+[)}]\//, ''))
        .flatMap((word) => [word, posix.join(posix.dirname(path), word)])
        .flatMap(splitRules),
    );
}

/** A recipe is no shell until make has expanded it, and `@` may stand in front of its command. */
function splitRules(text: string): string[] {
  return text.split(/[\s;&|()<>'"@]+/);
}
