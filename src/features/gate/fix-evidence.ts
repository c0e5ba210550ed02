// Looks for a test that shows the fix, from the strongest kind of evidence to the weakest.
import type { FileChange } from '../../lib/diff/changes.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import type { FixTestResult } from './fix-test-result.js';
import { type FixTestAttempts, type FixTests, planFixTests } from './fix-tests.js';
import type { EnterPhase } from './phases.js';
import { tryFixTests, tryOnBranch, tryOnBranchAlone } from './run-fix-tests.js';
import { listUndoings } from './undoing.js';

export interface FixEvidence {
  /** Undefined when the branch brings no test. */
  fix: FixTestResult | undefined;
  /** The mode of the compiler in which alone the test fails on the base. */
  mode?: string;
  /** The part of the fix without which the test fails, where it cannot run on the base. */
  undone?: string;
}

interface Search {
  /** Also tries what takes long, and matters only to a branch that may pass. */
  isThorough: boolean;
  enter: EnterPhase;
}

/** Also with `--breaks-nothing`. */
const MAY_PASS = [undefined, 'shown', 'passes-on-base', 'needs-the-fix', 'none-ran', 'unstable'];

export async function findFixEvidence(
  validated: ValidatedBase,
  branch: BranchChanges,
  search: Search,
): Promise<FixEvidence> {
  const attempts = planFixTests(validated, branch);
  if (!attempts) return { fix: undefined };
  const evidence = await tryAttempts(validated, branch, attempts, search);
  const { whole, changesData } = attempts;
  if (!search.isThorough || !whole || !changesData || !MAY_PASS.includes(evidence.fix?.kind)) return evidence;
  const failure = await findFailureAmong(validated, branch.code, whole);
  return failure ? { fix: failure } : evidence;
}

/** One run says whether there is anything to confirm. */
async function findFailureAmong(
  validated: ValidatedBase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<FixTestResult | undefined> {
  const isFailure = ({ kind }: FixTestResult): boolean => kind === 'fails-on-both' || kind === 'fails-on-head';
  if (!isFailure(await tryOnBranchAlone(validated, code, fixTests))) return undefined;
  const result = await tryFixTests(validated, code, fixTests);
  return isFailure(result) ? result : undefined;
}

async function tryAttempts(
  validated: ValidatedBase,
  branch: BranchChanges,
  attempts: FixTestAttempts,
  { isThorough, enter }: Search,
): Promise<FixEvidence> {
  // A branch that is refused anyway needs no proof that its tests are steady.
  const repeated = (tests: FixTests): FixTests =>
    isThorough ? tests : { ...tests, check: { ...tests.check, repeats: 1 } };
  let together = repeated(attempts.together);
  let fix = await tryFixTests(validated, branch.code, together);
  // Naming files to a runner is our own doing, and the project's whole command is not.
  if (attempts.whole && didNotRun(fix)) {
    const ofWhole = await tryFixTests(validated, branch.code, repeated(attempts.whole));
    // That the other tests pass on the base says nothing about these.
    if (ofWhole.kind !== 'passes-on-base' || fix.kind !== 'none-ran') {
      together = repeated(attempts.whole);
      fix = ofWhole;
    }
  }
  if (!isThorough) return { fix };

  if (fix.kind === 'needs-the-fix') {
    for (const alone of attempts.alone) {
      const result = await tryFixTests(validated, branch.code, alone);
      if (result.kind === 'shown') return { fix: result };
    }
    enter('undoing');
    return (await showByUndoing(validated, branch.code, together)) ?? { fix };
  }
  if (fix.kind !== 'passes-on-base' && fix.kind !== 'none-ran') return { fix };
  for (const { mode, fixTests } of attempts.inOtherModes) {
    const result = await tryFixTests(validated, branch.code, fixTests);
    if (result.kind === 'shown') return { fix: result, mode };
  }
  return { fix };
}

function didNotRun(fix: FixTestResult): boolean {
  return (
    fix.kind === 'none-ran' || fix.kind === 'does-not-run' || (fix.kind === 'fails-on-both' && fix.tests.length === 0)
  );
}

async function showByUndoing(
  validated: ValidatedBase,
  code: readonly FileChange[],
  fixTests: FixTests,
): Promise<FixEvidence | undefined> {
  const undoings = await listUndoings(code);
  if (undoings.length === 0) return undefined;
  const compareWith = await tryOnBranch(validated, code, fixTests);
  const ofBase = validated.controls.checks.regression?.expected.required ?? [];
  for (const undoing of undoings) {
    const fix = await compareWith(undoing.code);
    // Breaking what the base's tests already cover shows nothing about a flaw.
    const showsOnlyNewTests = fix.kind === 'shown' && !fix.flipped.some((test) => ofBase.includes(test));
    if (showsOnlyNewTests) return { fix, undone: undoing.part };
  }
  return undefined;
}
