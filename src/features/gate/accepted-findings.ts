// An old test can crash with a good fix, as one does that fills in a private structure by hand.
import { changesToBuild } from '../../engine/admission/admission.js';
import type { CheckControls } from '../../engine/controls/controls.js';
import { knownTests } from '../../engine/phases/assessment.js';
import { withBuilt } from '../../engine/phases/build.js';
import { recognise } from '../../engine/phases/test-identity.js';
import { type Check, resolvePatch } from '../../engine/prepare/prepared-case.js';
import { without } from '../../lib/groups.js';
import { describeFinding, readFindings } from '../../lib/test-reports/sanitizers.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import { findChangedExpectations } from './changed-expectations.js';

/** Whether each sanitizer's report comes from an accepted test, which passes as the branch has rewritten it. */
export async function areFindingsAccepted(
  validated: ValidatedBase,
  branch: BranchChanges,
  accepted: readonly string[],
): Promise<boolean> {
  const changed = await findChangedExpectations(validated, branch, accepted);
  if (!changed) return false;

  const { prepared, controls } = validated;
  const { expected, timeoutSeconds } = controls.checks.regression as CheckControls;
  const patch = await resolvePatch(changesToBuild(branch), prepared);
  const observed = await withBuilt(prepared, patch, controls.build, (built) =>
    built.run(prepared.checks[0] as Check, timeoutSeconds),
  );
  const { findings, messages } = recognise(observed, knownTests(expected));
  const ofChanged = changed.tests.flatMap((test) => readFindings(messages.get(test) ?? '').map(describeFinding));
  return without(findings, [...expected.findings, ...ofChanged]).length === 0;
}
