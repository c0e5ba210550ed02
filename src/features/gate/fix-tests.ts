import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Check } from '../../engine/prepare/prepared-case.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { type GatePlan, testCheck } from './base-case.js';
import type { BranchChanges } from './branch-changes.js';

/** The branch's tests, or a reporter's command, with the files that they need. */
export interface FixTests extends Pick<BranchChanges, 'tests' | 'inlineTests'> {
  check: Check;
  /** Files that stay as the base has them, also for the build. */
  held?: readonly string[];
}

const MOST_TRIED_ALONE = 5;

/** The branch's tests together. Then each file alone, since one that needs a new name can keep all from compiling. */
export function planFixTests(plan: GatePlan, { controls }: ValidatedCase, branchChanges: BranchChanges): FixTests[] {
  const { tests, inlineTests } = branchChanges;
  const all = [...tests, ...inlineTests];
  // The base may hold the test already, failing.
  const waitsForAFix = controls.checks.regression?.leftOut.some(({ why }) => why === 'fails-on-reference');
  if (!all.some(({ after }) => after) && !waitsForAFix) return [];

  const tree = changedTree(plan.trees.base, all);
  const testFiles = tests.filter(({ path, after }) => after && plan.testPlan.holdsTests(path));
  const files = [...testFiles, ...inlineTests].map(({ path }) => path);
  const isHelperChanged = tests.some(({ path, before, after }) => before && after && !files.includes(path));
  const together = { tests, inlineTests, check: testCheck(plan, 'poc', isHelperChanged ? [] : files, tree) };
  if (files.length <= 1) return [together];

  const alone = files.slice(0, MOST_TRIED_ALONE).map((file) => ({
    tests: tests.filter(({ path }) => path === file || !files.includes(path)),
    inlineTests: inlineTests.filter(({ path }) => path === file),
    check: testCheck(plan, 'poc', [file], tree),
  }));
  return [together, ...alone];
}
