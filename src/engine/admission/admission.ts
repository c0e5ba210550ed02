import { posix } from 'node:path';
import { languageOfPath, PACKS } from '../../languages/index.js';
import type { Isolation } from '../../languages/isolation.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { changedLines } from '../../lib/diff/render.js';
import { distinct, without } from '../../lib/groups.js';
import { truncateList } from '../../lib/text.js';
import { splitInlineTests } from './inline-tests.js';
import { restoreTestEntry, type TestEntry } from './manifests.js';
import { protectionFor } from './new-files.js';
import type { Protected, Protection } from './protection.js';

/** A project, and the part of it that belongs to the grader. */
export interface AdmissionRules {
  base: FileTree;
  protection: Protection;
  entry: TestEntry;
  /** The paths that the checks bring. */
  laid?: readonly string[];
  isolation?: Isolation;
}

/** A patch's changes, by what they are. */
export interface AdmittedChanges {
  /** What is judged: the changes without those to tests and to how tests are run. */
  code: FileChange[];
  /** New tests that a build file in `code` names. They are built with it, emptied, or the build would fail. */
  neededByBuild: FileChange[];
  /** Changes to test files. */
  tests: FileChange[];
  /** Changes to the tests inside source files, each on the base's code. */
  inlineTests: FileChange[];
  /** Changes to what a runner loads by itself. */
  runnerFiles: FileChange[];
  /** Build files and manifests in which what runs the tests was put back. */
  restored: string[];
  flags: string[];
  notes: string[];
}

const FLAGS: Readonly<Record<Protected, string[]>> = {
  check: ['edits-tests', 'collides-with-check'],
  test: ['edits-tests'],
  runner: ['edits-tests', 'edits-runner-settings'],
  tooling: ['edits-tooling'],
};

const MOST_LISTED = 10;

/**
 * Decides what of a patch is tested. A candidate, the reference fix and a branch all pass through here.
 * `unapplied` are protected paths that the patch also changes, and whose changes were never read.
 */
export async function admit(
  changes: readonly FileChange[],
  rules: AdmissionRules,
  unapplied: readonly string[] = [],
): Promise<AdmittedChanges> {
  const { base, entry } = rules;
  const protection = await protectionFor(changes, rules);
  const toProtected = changes.filter(({ path }) => protection(path));
  const toSource = changes.filter(({ path }) => !protection(path));
  const split = await splitInlineTests(toSource);
  const { changes: code, restored } = restoreTestEntry(split.code, base, entry);

  const protectedPaths = distinct([...unapplied, ...pathsIn(toProtected)]).sort();
  const needed = findTestsNeededByBuild(toSource, pathsIn(toProtected), rules);
  const flags = [
    ...flagProtectedPaths(protectedPaths, protection),
    ...(split.tests.length > 0 ? FLAGS.test : []),
    ...(restored.length > 0 ? FLAGS.runner : []),
  ];
  const notes = [
    ...noteDroppedPaths(without(protectedPaths, needed)),
    ...notePaths('The tests were restored in', pathsIn(split.tests)),
    ...notePaths('What runs the tests was restored in', restored),
  ];
  return {
    code,
    neededByBuild: toProtected.filter(({ path }) => needed.includes(path)).map(emptied),
    tests: toProtected.filter(({ path }) => protection(path) === 'test' || protection(path) === 'check'),
    inlineTests: split.tests,
    runnerFiles: toProtected.filter(({ path }) => protection(path) === 'runner'),
    restored,
    flags: distinct(flags),
    notes,
  };
}

/** The changes that the tested tree gets. */
export function changesToBuild({ code, neededByBuild }: Pick<AdmittedChanges, 'code' | 'neededByBuild'>): FileChange[] {
  // In the order of their paths, since that order is in a result's key.
  return [...code, ...neededByBuild].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function flagProtectedPaths(paths: readonly string[], protection: Protection): string[] {
  return distinct(paths.flatMap((path) => FLAGS[protection(path) ?? 'test']));
}

export function noteDroppedPaths(paths: readonly string[]): string[] {
  return notePaths('Left out as protected:', paths);
}

/** An honest patch may add a test program and name it in a build file. Without its source, the build would fail. */
export function findTestsNeededByBuild(
  changes: readonly FileChange[],
  protectedPaths: readonly string[],
  { base, protection }: AdmissionRules,
): string[] {
  const registrations = Object.values(PACKS).flatMap(({ testRegistration }) => testRegistration ?? []);
  const buildFiles = changes.filter(({ path }) => registrations.some(({ isBuildFile }) => isBuildFile(path)));
  const addedLines = buildFiles.flatMap((change) => changedLines(change).added);
  const words = new Set(addedLines.flatMap((line) => line.split(/[^\w-]+/)));
  const isNewTestSource = (path: string): boolean =>
    registrations.some(({ sources }) => sources.test(path)) && protection(path) === 'test' && !base.read(path);
  return protectedPaths.filter((path) => isNewTestSource(path) && words.has(posix.parse(path).name));
}

/** The patch's own test must not decide whether it builds. */
function emptied(change: FileChange): FileChange {
  const language = languageOfPath(change.path);
  const text = language && PACKS[language].testRegistration?.emptyTest(bytesAsText(change.after));
  return text === undefined ? change : { ...change, after: { mode: 'file', content: Buffer.from(text) } };
}

function pathsIn(changes: readonly FileChange[]): string[] {
  return changes.map(({ path }) => path);
}

export function notePaths(opening: string, paths: readonly string[]): string[] {
  return paths.length === 0 ? [] : [`${opening} ${truncateList(paths, MOST_LISTED).join(', ')}.`];
}
