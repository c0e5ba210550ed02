import { posix } from 'node:path';
import { type AdmittedChanges, admit } from '../../engine/admission/admission.js';
import { combineInlineTests } from '../../engine/admission/inline-tests.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { PACKS } from '../../languages/index.js';
import { isTestSupport } from '../../languages/test-runners.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { truncateList } from '../../lib/text.js';
import { SETTINGS_FILE } from './settings.js';

/** A branch's changes, by what they are. */
export interface BranchChanges extends AdmittedChanges {
  /** All that is laid over the base, or over the code, in order to run the branch's tests. Not the inline ones. */
  tests: FileChange[];
}

const MOST_NAMED = 5;

export async function sortBranchChanges(
  changes: readonly FileChange[],
  prepared: PreparedCase,
): Promise<BranchChanges> {
  const isSettings = ({ path }: FileChange): boolean => posix.basename(path) === SETTINGS_FILE;
  const toProject = changes.filter((change) => !isSettings(change));
  const admitted = await admit(toProject, prepared);
  const toRunner = admitted.runnerFiles;

  // A branch is expected to edit tests, so of the admission's flags only this one is news.
  const flags: string[] = admitted.flags.filter((flag) => flag === 'edits-runner-settings');
  const notes: string[] = [];
  if (admitted.restored.length > 0) notes.push(`What runs the tests was restored in ${listPaths(admitted.restored)}.`);
  if (toRunner.length > 0) {
    notes.push(`The base's tests ran without the branch's changes to ${listPaths(toRunner.map(({ path }) => path))}.`);
  }
  if (changes.some(isSettings)) {
    flags.push('edits-gate-settings');
    notes.push(`The branch's changes to ${SETTINGS_FILE} count only once they are merged.`);
  }
  const tests = [...admitted.tests, ...toRunner.filter(({ path }) => isTestSupport(path))];
  const hasTests = tests.length + admitted.inlineTests.length > 0;
  return {
    ...admitted,
    tests: hasTests ? [...findTestRegistrations(toProject, prepared), ...tests] : [],
    flags: [...flags, ...(await patchFlags(admitted.code, prepared))],
    notes,
  };
}

/** In some languages a new test runs only once a build file names it, and that file may name new sources too. */
function findTestRegistrations(changes: readonly FileChange[], { spec, protection }: PreparedCase): FileChange[] {
  const { testRegistration } = PACKS[spec.language];
  if (!testRegistration) return [];
  const { isBuildFile, sources, headers } = testRegistration;
  const isNewSource = ({ path, before }: FileChange): boolean => !before && (sources.test(path) || headers.test(path));
  return changes.filter((change) => !protection(change.path) && (isBuildFile(change.path) || isNewSource(change)));
}

function listPaths(paths: readonly string[]): string {
  return truncateList(paths, MOST_NAMED).join(', ');
}

/** Some version of the code, with the branch's tests. */
export async function withTests(
  code: readonly FileChange[],
  { tests, inlineTests }: Pick<BranchChanges, 'tests' | 'inlineTests'>,
): Promise<FileChange[]> {
  const byPath = new Map([...code, ...tests].map((change) => [change.path, change]));
  for (const change of inlineTests) {
    const { path, before, after } = change;
    const version = byPath.get(path)?.after ?? before;
    // The base has no place for the tests of a new file.
    if (version && after) byPath.set(path, { ...change, after: await combineInlineTests(path, version, after) });
  }
  return [...byPath.values()];
}
