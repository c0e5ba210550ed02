import { posix } from 'node:path';
import { isTestProgram, soundsLikeATest } from '../../languages/test-names.js';
import type { RestoreContext } from '../../languages/test-runner.js';
import { allCommandRules, allTestRunners } from '../../languages/test-runners.js';
import type { FileChange, FileState, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { parseCommands, wordsOfScript } from '../../lib/shell-commands.js';

/** How a case's checks get from their command to the tests. */
export interface TestEntry {
  /** The build's targets that run tests. */
  targets: string[];
  /** The project's own scripts that the checks call. */
  scripts: string[];
}

const USUAL_TARGETS = ['check', 'test'];
const SHELL_SHEBANG = /^#!\S*\/(env )?(ba)?sh\b/;

/** A file that is source, and also says how tests are run. */
export function isManifest(path: string): boolean {
  return allTestRunners().some((runner) => runner.holdsTestSettings?.(path));
}

/** Whether a runner would read this new file in place of one of the base's manifests. */
export function shadowsManifest(path: string, base: FileTree): boolean {
  return allTestRunners().some((runner) => runner.shadowsTestSettings?.(path, base));
}

/** Whether an honest build may write this manifest anew. */
export function isRegenerated(path: string): boolean {
  return allTestRunners().some((runner) => runner.regenerates?.(path));
}

export function findTestEntry(commands: readonly string[], base: FileTree): TestEntry {
  const rules = allCommandRules();
  const asked = rules.flatMap(({ findTargets }) => commands.flatMap((command) => findTargets?.(command) ?? []));
  const named = asked.filter(soundsLikeATest);
  const targets = distinct([...USUAL_TARGETS, ...named]);

  const calls = { scripts: commands, targets, namesATarget: named.length > 0 };
  const indirect = rules.flatMap(({ findNamedWords }) => findNamedWords?.(calls, base) ?? []);
  const sources = new Set(base.paths());
  const sourcesAmong = (words: readonly string[]): string[] =>
    words.map((word) => posix.normalize(word)).filter((path) => sources.has(path));
  const textOf = (path: string): string => bytesAsText(fileIn(base, path));

  const mentioned = sourcesAmong([...commands.flatMap(wordsOfScript), ...indirect]);
  const testPrograms = mentioned.filter((path) => isTestProgram(posix.basename(path), () => textOf(path)));
  const shellScripts = sourcesAmong(commands.flatMap(firstProgram)).filter((path) => SHELL_SHEBANG.test(textOf(path)));
  return { targets, scripts: distinct([...testPrograms, ...shellScripts]) };
}

/** The project's own file that a command starts with. One that it starts later may be the program under test. */
function firstProgram(command: string): string[] {
  const program = parseCommands(command).find(({ words }) => words.length > 0)?.words[0];
  return program?.startsWith('./') ? [program] : [];
}

/** Build files are source, but what in them runs tests is the grader's. Returns the changes without that part. */
export function restoreTestEntry(
  changes: readonly FileChange[],
  base: FileTree,
  { targets }: TestEntry,
): { changes: FileChange[]; restored: string[] } {
  const newStems = new Set(changes.filter(({ before }) => !before).map(({ path }) => posix.parse(path).name));
  const kept: FileChange[] = [];
  const restored: string[] = [];
  for (const change of changes) {
    const after = restoreFile(change, { base, targets, newStems });
    if (!isSameFile(change.before, after)) kept.push({ ...change, after });
    if (!isSameFile(change.after, after)) restored.push(change.path);
  }
  return { changes: kept, restored };
}

function restoreFile(change: FileChange, context: RestoreContext): FileState | null {
  const { path, before } = change;
  let { after } = change;
  if (!isManifest(path)) return after;
  // As a link, or gone, the file would be read from somewhere that we do not look.
  if (after?.mode === 'symlink' || (!after && !path.includes('/'))) return before;
  if (shadowsManifest(path, context.base)) return null;
  for (const runner of allTestRunners()) {
    if (after && runner.restoreTestSettings && runner.holdsTestSettings?.(path))
      after = runner.restoreTestSettings({ ...change, after }, context);
  }
  return after;
}
