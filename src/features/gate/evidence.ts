import type { Controls } from '../../engine/controls/controls.js';
import { InvalidCase } from '../../engine/controls/expectation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { listFailedSteps, runWitness } from '../../engine/phases/witness.js';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { Evidence } from '../../engine/verdict/evidence.js';
import { classifyFault } from '../../engine/verdict/faults.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { GatePlan } from './base-case.js';
import { compareBehaviour, type Probed } from './behaviour.js';
import { type BranchChanges, sortBranchChanges } from './branch-changes.js';
import { challengeFixTests, type FixChallenge } from './fix-test-challenge.js';
import type { FixTestResult } from './fix-test-result.js';
import { type FixTests, planFixTests } from './fix-tests.js';
import { type RevertedHunk, revertEachHunk } from './pinning.js';
import { breaksTests, controlBase, type RegressionResult, runRegression } from './regression.js';
import { type PlannedReproduction, planReproduction, type Reproduction } from './reproduction.js';
import type { Decision } from './result.js';
import { tryFixTests } from './run-fix-tests.js';
import { decideByBuild, decideByError, decideByForgery } from './verdict.js';

export interface GateRequest {
  plan: GatePlan;
  changes: readonly FileChange[];
  reproduction: Reproduction | undefined;
  accept: readonly string[];
  jobs: number;
}

/** What was observed of a branch, up to the step that decided or the error that stopped it. */
export interface GateEvidence {
  branch: BranchChanges;
  /** What the base's tests showed on the base. */
  controls?: Controls;
  /** What they showed on the branch. */
  regression?: RegressionResult;
  reproduction?: PlannedReproduction;
  /** Undefined when the branch brings no test. */
  fix?: FixTestResult;
  /** What came of challenging the tests that show the fix. */
  fixChallenge?: FixChallenge;
  extras?: Extras;
  stoppedBy?: Decision;
}

/** Neither of these changes the verdict, so a fault in them is only a note. */
interface Extras {
  hunks: RevertedHunk[];
  probe?: Probed;
  notes: string[];
}

/** Runs the base's tests and then the branch's, and stops once no later step could change the verdict. */
export async function gatherEvidence(prepared: PreparedCase, request: GateRequest): Promise<GateEvidence> {
  const { plan, changes, reproduction, accept } = request;
  const branch = await sortBranchChanges(changes, prepared);
  const evidence: GateEvidence = { branch };
  if (branch.code.length === 0) return evidence;
  try {
    const hasTests = plan.settings.test !== undefined || prepared.base.paths().some(plan.testPlan.holdsTests);
    const validated = await controlBase(prepared, hasTests);
    evidence.controls = validated.controls;

    evidence.regression = await runRegression(validated, branch, accept);
    await requireWitness(validated, evidence.regression.evidence);
    if (decideByBuild(evidence.regression) ?? decideByForgery(evidence)) return evidence;

    evidence.reproduction = reproduction && planReproduction(plan, changes, reproduction);
    const attempts = evidence.reproduction ? [evidence.reproduction] : planFixTests(plan, validated, branch);
    evidence.fix = await tryInTurn(validated, branch.code, attempts);

    const { fix, regression } = evidence;
    if (fix?.kind !== 'shown' || breaksTests(regression)) return evidence;
    evidence.fixChallenge = await challengeFixTests(validated, branch.code, fix);
    if (evidence.fixChallenge.forgery) return evidence;
    evidence.extras = await gatherExtras(
      () => revertEachHunk(validated, branch, fix, { jobs: request.jobs, accepted: regression.accepted }),
      async () => prepared.probe && compareBehaviour(validated, prepared.probe, branch.code),
    );
    return evidence;
  } catch (error) {
    return { ...evidence, stoppedBy: decideByError(error) };
  }
}

/** The gate's reference is the base, which must still pass what the branch has failed. */
async function requireWitness(validated: ValidatedCase, evidence: Evidence): Promise<void> {
  const steps = listFailedSteps(evidence);
  if (steps.length === 0) return;
  const [fault] = (await runWitness(validated, steps)).values();
  if (fault) throw new InvalidCase(fault.reason, fault.detail.replace('the reference fix', 'the base'), fault.log);
}

/** The tests together. If they need a name that the fix adds, each file alone. */
async function tryInTurn(
  validated: ValidatedCase,
  code: readonly FileChange[],
  [together, ...alone]: FixTests[],
): Promise<FixTestResult | undefined> {
  if (!together) return undefined;
  const first = await tryFixTests(validated, code, together);
  if (first.kind !== 'needs-the-fix') return first;
  for (const fixTests of alone) {
    const result = await tryFixTests(validated, code, fixTests);
    if (result.kind === 'shown') return result;
  }
  return first;
}

async function gatherExtras(
  revertHunks: () => Promise<RevertedHunk[]>,
  runProbe: () => Promise<Probed | undefined>,
): Promise<Extras> {
  const notes: string[] = [];
  const orNote = async <T>(what: string, step: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await step();
    } catch (error) {
      notes.push(`${what}: ${classifyFault(error).detail}.`);
      return undefined;
    }
  };
  const hunks = await orNote('No hunk was reverted', revertHunks);
  const probe = await orNote('The probe did not run', runProbe);
  return { hunks: hunks ?? [], probe, notes };
}
