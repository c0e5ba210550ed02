import type { Check } from '../../engine/prepare/prepared-case.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { testCheck } from './base-case.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';

/** The branch's tests, or a reporter's command, with the files that they need. */
export interface FixTests extends Pick<BranchChanges, 'tests' | 'inlineTests'> {
  check: Check;
  /** Files that stay as the base has them, also for the build. */
  held?: readonly string[];
}

/** The ways in which the branch's tests can be run. */
export interface FixTestAttempts {
  together: FixTests;
  /** With all of the project's tests. Undefined if `together` is that already. */
  whole: FixTests | undefined;
  /** The branch adds or deletes data or helpers, which the tests outside `together` may read. */
  changesData: boolean;
  /** Each file by itself, since one that needs a new name can keep all from compiling. */
  alone: FixTests[];
  inOtherModes: { mode: string; fixTests: FixTests }[];
}

const MOST_TRIED_ALONE = 5;

/** Undefined when the branch brings no test. */
export function planFixTests({ plan, controls }: ValidatedBase, branch: BranchChanges): FixTestAttempts | undefined {
  const { tests, inlineTests } = branch;
  const all = [...tests, ...inlineTests];
  // The base may hold the test already, failing.
  const waitsForAFix = controls.checks.regression?.leftOut.some(({ why }) => why === 'fails-on-reference');
  if (!all.some(({ after }) => after) && !waitsForAFix) return undefined;

  const tree = changedTree(plan.trees.base, all);
  const testFiles = tests.filter(({ path, after }) => after && plan.testPlan.holdsTests(path));
  const files = [...testFiles, ...inlineTests].map(({ path }) => path);
  const isHelperChanged = tests.some(({ path, before, after }) => before && after && !files.includes(path));
  const selected = isHelperChanged ? [] : files;
  const together = { tests, inlineTests, check: testCheck(plan, 'poc', selected, tree) };
  const whole = { ...together, check: testCheck(plan, 'poc', [], tree) };
  const alone = files.slice(0, MOST_TRIED_ALONE).map((file) => ({
    tests: tests.filter(({ path }) => path === file || !files.includes(path)),
    inlineTests: inlineTests.filter(({ path }) => path === file),
    check: testCheck(plan, 'poc', [file], tree),
  }));
  const modes = files.length > 0 ? (plan.testPlan.otherModes ?? []) : [];
  return {
    together,
    whole: whole.check.run === together.check.run ? undefined : whole,
    changesData: tests.some(({ path }) => !files.includes(path) && !plan.testPlan.holdsTests(path)),
    alone: files.length > 1 ? alone : [],
    inOtherModes: modes.map(({ name, test, compile }) => ({
      mode: name,
      fixTests: {
        ...together,
        check: { ...together.check, build: compile?.(selected, tree), run: test(selected, tree) },
      },
    })),
  };
}
