import { posix } from 'node:path';
import { harnessNamesIn, isMakefileTemplate, withoutOrphans } from '../../languages/c/automake.js';
import { isCMakeScript, restoreTestCalls, testArgumentsIn } from '../../languages/c/cmake.js';
import { isMakefile, makeTargetsIn, restoreTestRules, testRulesText } from '../../languages/c/makefile.js';
import { isPackageJson, parseManifest, restoreScripts, stringsIn } from '../../languages/javascript/package-json.js';
import { hasRunnerSections, restoreRunnerSections } from '../../languages/python/ini-sections.js';
import { isTestProgram, soundsLikeATest } from '../../languages/test-names.js';
import type { FileChange, FileState, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn, isSameFile } from '../../lib/diff/folder-tree.js';

/** How a case's checks get from their command to the tests. */
export interface TestEntry {
  /** The make targets that run tests. */
  targets: string[];
  /** The project's own scripts that the checks call. */
  scripts: string[];
}

/** A file that is source, and also says how tests are run. */
export function isManifest(path: string): boolean {
  return [isPackageJson, isMakefile, isMakefileTemplate, isCMakeScript, hasRunnerSections].some((is) => is(path));
}

/** make prefers two other names to `Makefile`. */
export function shadowsMakefile(path: string, base: FileTree): boolean {
  const isPreferred = ['GNUmakefile', 'makefile'].includes(posix.basename(path));
  return isPreferred && !base.read(path) && fileIn(base, posix.join(posix.dirname(path), 'Makefile')) !== null;
}

export function findTestEntry(commands: readonly string[], base: FileTree): TestEntry {
  const named = makeTargetsIn(commands).filter(soundsLikeATest);
  const targets = [...new Set(['check', 'test', ...named])];
  const usesNpm = commands.some((command) => /\b(npm|yarn|pnpm)\b/.test(command));
  const npmScripts = usesNpm ? [...stringsIn(parseManifest(fileIn(base, 'package.json')), 'scripts')] : [];
  const indirect = [
    ...npmScripts.filter(([name]) => soundsLikeATest(name)).map(([, script]) => script),
    ...(named.length > 0
      ? base
          .paths()
          .filter(isMakefile)
          .map((path) => testRulesText(bytesAsText(fileIn(base, path)), targets))
      : []),
    ...(named.length > 0 || commands.some((command) => /\bctest\b/.test(command))
      ? namedByGenerators(base, targets)
      : []),
  ];
  const sources = new Set(base.paths());
  const words = [...commands, ...indirect]
    .flatMap((text) => text.split(/[\s;&|()<>'"@]+/))
    .map((word) => posix.normalize(word));
  const programs = commands
    .flatMap((command) => /^\s*(\.\/\S+)/.exec(command)?.[1] ?? [])
    .map((word) => posix.normalize(word));
  const isShellScript = (path: string): boolean => /^#!\S*\/(env )?(ba)?sh\b/.test(bytesAsText(fileIn(base, path)));
  const scripts = [
    ...words.filter(
      (word) => sources.has(word) && isTestProgram(posix.basename(word), () => bytesAsText(fileIn(base, word))),
    ),
    ...programs.filter((path) => sources.has(path) && isShellScript(path)),
  ];
  return { targets, scripts: [...new Set(scripts)] };
}

/** The paths that the tests of CMake and Automake may name, from the root and from their file's own folder. */
function namedByGenerators(base: FileTree, targets: readonly string[]): string[] {
  return base
    .paths()
    .filter((path) => isCMakeScript(path) || isMakefileTemplate(path))
    .flatMap((path) => {
      const text = bytesAsText(fileIn(base, path));
      const words = isCMakeScript(path)
        ? testArgumentsIn(text, targets)
        : testRulesText(text, [...targets, ...harnessNamesIn(text)]).split(/\s+/);
      return words
        .map((word) => word.replace(/^\$[({]\w+[)}]\//, ''))
        .flatMap((word) => [word, posix.join(posix.dirname(path), word)]);
    });
}

/** Build files are source, but what in them runs tests is the grader's. Returns the changes without that part. */
export function restoreTestEntry(
  changes: readonly FileChange[],
  base: FileTree,
  entry: TestEntry,
): { changes: FileChange[]; restored: string[] } {
  const newStems = new Set(changes.filter(({ before }) => !before).map(({ path }) => posix.parse(path).name));
  const results = changes.map((change) => ({ change, after: restoredFile(change, base, entry.targets, newStems) }));
  return {
    changes: results
      .map(({ change, after }) => ({ ...change, after }))
      .filter(({ before, after }) => !isSameFile(before, after)),
    restored: results.filter(({ change, after }) => !isSameFile(change.after, after)).map(({ change }) => change.path),
  };
}

function restoredFile(
  { path, before, after }: FileChange,
  base: FileTree,
  targets: string[],
  newStems: Set<string>,
): FileState | null {
  if (!isManifest(path)) return after;
  // As a link, or gone, the file would be read from somewhere that we do not look.
  if (after?.mode === 'symlink' || (!after && !path.includes('/'))) return before;
  if (!after) return after;
  if (isPackageJson(path)) return restoreScripts(before, after);
  const original = bytesAsText(before);
  const patched = bytesAsText(after);
  const withText = (text: string): FileState => ({ ...after, content: Buffer.from(text, 'latin1') });
  if (hasRunnerSections(path)) return withText(restoreRunnerSections(original, patched));
  if (isCMakeScript(path)) return withText(restoreTestCalls(original, patched, targets));
  if (shadowsMakefile(path, base)) return null;
  const isNewInput = (word: string): boolean =>
    /^-l\w+$/.test(word) || (/^[\w./-]+\.(c|cc|cpp|cxx|h|o)$/.test(word) && newStems.has(posix.parse(word).name));
  if (!isMakefileTemplate(path) && !base.read('Makefile.am'))
    return withText(restoreTestRules(original, patched, targets, isNewInput));
  const names = [...targets, ...harnessNamesIn(`${original}\n${patched}`)];
  return withText(withoutOrphans(patched, restoreTestRules(original, patched, names, isNewInput)));
}
