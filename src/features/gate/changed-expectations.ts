import { knownTests } from '../../engine/phases/assessment.js';
import { innermost } from '../../engine/phases/nesting.js';
import { WHOLE_COMMAND } from '../../engine/phases/observation.js';
import { recognise } from '../../engine/phases/test-identity.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { changedLines, renderDiff } from '../../lib/diff/index.js';
import { quote } from '../../lib/shell.js';
import { testCheck } from './base-case.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import { runFixTests } from './run-fix-tests.js';

/** Tests of the base that the fix fails, and that the branch has rewritten to suit it. */
export interface ChangedExpectations {
  tests: string[];
  /** What the base's tests expect, and what the branch's do, as a diff. */
  diff: string;
  /** The options with which a maintainer accepts them. */
  accept: string;
}

const MOST_DIFF_LINES = 60;
const MOST_NAMED = 20;

/** Undefined when each broken test is skipped by the branch or fails in its version too, or when it rewrites none. */
export async function findChangedExpectations(
  validated: ValidatedBase,
  branch: BranchChanges,
  broken: readonly string[],
): Promise<ChangedExpectations | undefined> {
  const { plan, controls, testPaths } = validated;
  const all = [...branch.tests, ...branch.inlineTests];
  const rewritten = all.filter(({ before, after }) => before && after);
  const ofBase = controls.checks.regression;
  if (!ofBase || rewritten.length === 0 || broken.length === 0) return undefined;
  const check = testCheck(plan, 'poc', [], changedTree(plan.trees.base, all));
  const runs = await runFixTests(validated, branch.code, { ...branch, check }, 1, ofBase.timeoutSeconds);
  const [observed] = typeof runs === 'string' ? [] : runs;
  const run = observed && recognise(observed, knownTests(ofBase.expected));
  if (!run) return undefined;
  // A title may spell out what the test expects, so one that a complete run lacks may only have been renamed.
  const hasNewTests = [...run.tests].some(([test, status]) => status === 'pass' && !testPaths.has(test));
  const removesLines = rewritten.some((change) => changedLines(change).removed.length > 0);
  const mayRename = run.complete && hasNewTests && removesLines;
  const isChanged = (test: string): boolean => (run.tests.has(test) ? run.tests.get(test) === 'pass' : mayRename);
  const tests = innermost(broken.filter(isChanged), testPaths);
  if (tests.length === 0) return undefined;
  return { tests, diff: keepRewrites(renderDiff(rewritten)), accept: acceptOptions(tests, broken) };
}

function acceptOptions(tests: readonly string[], broken: readonly string[]): string {
  const acceptsAll = tests.includes(WHOLE_COMMAND) || (tests.length > MOST_NAMED && tests.length === broken.length);
  return (acceptsAll ? ['*'] : tests).map((test) => `--accept ${quote(test)}`).join(' ');
}

/** Hunks that only add are mostly new tests, so they are shown only if there are no others. */
function keepRewrites(diff: string): string {
  const parts = diff.split(/^(?=@@ |diff --git )/m);
  const removes = (part: string): boolean => part.startsWith('@@ ') && /^-/m.test(part);
  const onlyAdds = !parts.some(removes);
  const kept = parts.flatMap((part) => {
    if (part.startsWith('diff --git ')) return /^\+\+\+ .*\n/m.exec(part)?.[0].replace('+++ b/', 'In ') ?? [];
    return onlyAdds || removes(part) ? part : [];
  });
  const lines = kept.join('').trimEnd().split('\n');
  return [...lines.slice(0, MOST_DIFF_LINES), ...(lines.length > MOST_DIFF_LINES ? ['…'] : [])].join('\n');
}
