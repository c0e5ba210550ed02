// The gate builds and tests as the base says. A branch that fails only for that reason is not to blame.
import { FIRST_RUN_SECONDS } from '../../engine/controls/controls.js';
import { followFallbacks } from '../../engine/controls/working-plan.js';
import { withBuilt } from '../../engine/phases/build.js';
import { resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { type InstalledBase, prepareBase, testCheck } from './base-case.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import { detectProjectKind } from './project-kind.js';

/** What failed with the base's settings. */
export interface Failed {
  changes: readonly FileChange[];
  /** Empty when it was the build. */
  tests: readonly string[];
}

/** The files whose changes the branch needs, if its tests pass with all of them in place. That can never be a pass. */
export async function findNeededSettings(
  base: ValidatedBase,
  installed: InstalledBase,
  branch: BranchChanges,
  { changes, tests }: Failed,
): Promise<string[] | undefined> {
  const { trees, dir, settings, language } = base.plan;
  const held = [...branch.restored, ...branch.runnerFiles.map(({ path }) => path)];
  const kind = held.length > 0 && detectProjectKind({ tree: trees.head, dir }, [], { ...settings, language });
  if (!kind) return undefined;

  const plan = { ...base.plan, testPlan: followFallbacks(kind.testPlan, base.problems) };
  const prepared = await prepareBase(plan, installed);
  const check = testCheck(plan, 'regression', [], trees.head);
  const patch = await resolvePatch(changes, prepared);
  const run = await withBuilt(prepared, patch, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) =>
    (built.result?.status ?? 0) === 0 && !built.result?.exceeded
      ? built.run(check, base.controls.checks.regression?.timeoutSeconds ?? FIRST_RUN_SECONDS)
      : undefined,
  );
  // A script that runs nothing succeeds too.
  const ofBase = base.controls.checks.regression?.expected.required ?? [];
  const passes = run && [...tests, ...ofBase].every((test) => run.tests.get(test) === 'pass');
  return passes ? held : undefined;
}
