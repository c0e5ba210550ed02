import { posix } from 'node:path';
import { guardManifests, type Remarks } from '../../engine/admission/admission.js';
import { withoutImitation } from '../../engine/flags/imitation.js';
import { patchFlags } from '../../engine/flags/patch-flags.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import { isBuildFile } from '../../languages/c/build-files.js';
import { splitInlineTests, withInlineTestsOf } from '../../languages/rust/inline-tests.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { isSameFile } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { isNative } from './project-kind.js';
import { SETTINGS_FILE } from './settings.js';

/** A branch's changes, by what they are. */
export interface BranchChanges extends Omit<Remarks, 'repairs'> {
  /** What is judged: without the tests, and without what says how they run. */
  code: FileChange[];
  /** The same, with what its build needs in order to run the base's tests. */
  forRegression: FileChange[];
  /** The branch's tests, to be laid over the base or over the code. */
  tests: FileChange[];
  /** Those that hold Rust tests beside the code. */
  inline: string[];
}

const isNewNativeSource = ({ path, before }: FileChange): boolean => !before && /\.(c|cc|cpp|cxx|h|hpp)$/.test(path);

export async function sortBranchChanges(
  changes: readonly FileChange[],
  prepared: PreparedCase,
): Promise<BranchChanges> {
  const { protection, spec } = prepared;
  const settings = changes.filter(({ path }) => posix.basename(path) === SETTINGS_FILE);
  const free = changes.filter((change) => !protection(change.path) && !settings.includes(change));
  const split = await Promise.all(free.map(splitInlineTests));
  const inline = split.flatMap(({ tests }) => tests ?? []);
  const ofTests = changes.filter(
    ({ path }) => ['test', 'check'].includes(protection(path) ?? '') || path.endsWith('conftest.py'),
  );
  const admitted = guardManifests(
    split.map(({ code }) => code).filter(({ before, after }) => !isSameFile(before, after)),
    prepared,
    { flags: [], repairs: [], notes: [] },
  );
  const submitted = admitted.refusal ? [] : admitted.changes;
  // An honest branch passes just the same without the strings that look like a runner's output.
  const code = withoutImitation(submitted, prepared) ?? submitted;
  // In C and C++ a new test runs only once a build file names it, and that file may name new sources too.
  const native = isNative(spec.language)
    ? free.filter((change) => isBuildFile(change.path) || isNewNativeSource(change))
    : [];
  const newTests = ofTests.filter((change) => isNewNativeSource(change) && !/\.h(pp)?$/.test(change.path));

  const runner = changes.filter(({ path }) => protection(path) === 'runner').map(({ path }) => path);
  const flags = [
    ...admitted.flags.filter((flag) => flag !== 'edits-tests'),
    ...(runner.length > 0 ? ['edits-runner-settings'] : []),
    ...(settings.length > 0 ? ['edits-gate-settings'] : []),
    ...patchFlags(submitted, prepared),
  ];
  const notes = [
    ...admitted.notes,
    ...(runner.length > 0
      ? [`The base's tests ran without the branch's changes to ${runner.slice(0, 5).join(', ')}.`]
      : []),
    ...(settings.length > 0 ? [`The branch's changes to ${SETTINGS_FILE} count only once they are merged.`] : []),
  ];
  return {
    code,
    forRegression: [...code, ...newTests],
    tests: ofTests.length + inline.length > 0 ? [...native, ...ofTests, ...inline] : [],
    inline: inline.map(({ path }) => path),
    flags: distinct(flags),
    notes,
  };
}

/** Some version of the code, with the branch's tests. */
export async function withTests(
  code: readonly FileChange[],
  { tests, inline }: Pick<BranchChanges, 'tests' | 'inline'>,
): Promise<FileChange[]> {
  const byPath = new Map(code.map((change) => [change.path, change]));
  for (const change of tests) {
    const own = byPath.get(change.path)?.after;
    const isShared = own && change.after && inline.includes(change.path);
    byPath.set(
      change.path,
      isShared ? { ...change, after: await withInlineTestsOf(own, change.after as FileState) } : change,
    );
  }
  return [...byPath.values()];
}
