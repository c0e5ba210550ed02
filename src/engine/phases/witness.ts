import { challenge } from '../challenge/phase.js';
import type { CheckControls } from '../controls/controls.js';
import type { Check } from '../prepare/prepared-case.js';
import { runProbe } from '../probes/phase.js';
import { describeFailure } from '../verdict/describe-failure.js';
import { type Evidence, type Failure, PHASES, type Phase } from '../verdict/evidence.js';
import { classifyFault, type Fault } from '../verdict/faults.js';
import { assess } from './assessment.js';
import { type Built, withBuilt } from './build.js';
import { lostInstrumentation } from './instrumentation.js';
import { brokenSanitizer } from './machine.js';
import { stepLog } from './observation.js';
import type { ValidatedCase } from './phases.js';

/** What a patch can fail at. To `apply`, it needs the project's files as they were prepared. */
export type FailedStep = Phase | 'apply' | `${Phase} challenge`;

/** A refusal for another reason does not depend on the project's files. */
const REFUSED_BY_THE_FILES = ['does-not-apply', 'base-mismatch', 'reversed', 'no-patch'];

/** The steps that the reference fix has to pass before this evidence counts against a patch. */
export function listFailedSteps(evidence: Evidence): FailedStep[] {
  if (evidence.kind === 'unscored') return [];
  if (evidence.kind === 'refused') return REFUSED_BY_THE_FILES.includes(evidence.reason) ? ['apply'] : [];
  const failed = PHASES.flatMap((name): FailedStep[] => {
    const later = evidence.followUp?.[name];
    const phase = later?.failure?.showsFlaw ? later : evidence.phases[name];
    // A probe's finding was confirmed beside a fresh run of the reference fix.
    if (phase?.finding) return ['apply'];
    if (phase?.failure?.symptom === 'forged') return [`${name} challenge`];
    return phase?.failure || phase?.broken ? [name] : [];
  });
  return evidence.tampering.length > 0 ? [...failed, 'build'] : failed;
}

export function needsBuild(steps: readonly FailedStep[]): boolean {
  return steps.some((step) => step !== 'apply');
}

/** Runs the reference fix through these steps, once each. Returns why it fails, for those that it does not pass. */
export async function runWitness(
  validated: ValidatedCase,
  steps: readonly FailedStep[],
): Promise<Map<FailedStep, Fault>> {
  const failAll = (fault: Fault): Map<FailedStep, Fault> => new Map(steps.map((step) => [step, fault]));
  try {
    const faults = needsBuild(steps) ? await runReference(validated, steps) : new Map();
    // Last, so that it also covers the witness's own steps.
    if (validated.prepared.project.isIntact()) return faults;
    return failAll(witnessFault("the case's files in the cache were changed or removed during the run", ''));
  } catch (error) {
    return failAll(classifyFault(error));
  }
}

function runReference(validated: ValidatedCase, steps: readonly FailedStep[]): Promise<Map<FailedStep, Fault>> {
  const { prepared, controls } = validated;
  return withBuilt(prepared, prepared.reference, controls.build, async (built) => {
    const ofBuild = findBuildFault(validated, built);
    const faults = new Map<FailedStep, Fault>();
    for (const phase of PHASES.filter((name) => steps.includes(name))) {
      const fault = ofBuild ?? (await findPhaseFault(validated, built, phase));
      if (fault) faults.set(phase, fault);
    }
    for (const check of prepared.checks.filter(({ name }) => steps.includes(`${name} challenge`))) {
      const fault = ofBuild ?? (await findChallengeFault(validated, built, check));
      if (fault) faults.set(`${check.name} challenge`, fault);
    }
    return faults;
  });
}

function findBuildFault({ controls }: ValidatedCase, { result, instrumentation }: Built): Fault | undefined {
  if (result && result.status !== 0) return witnessFault('the reference fix no longer builds', stepLog(result));
  const [lost] = lostInstrumentation(controls.instrumentation, instrumentation);
  return lost === undefined ? undefined : witnessFault(`with the reference fix too, ${lost}`, '');
}

async function findPhaseFault(validated: ValidatedCase, built: Built, phase: Phase): Promise<Fault | undefined> {
  const fails = (failure: Failure, log: string): Fault =>
    witnessFault(`the reference fix now fails the ${phase} check too (${describeFailure(failure)})`, log);
  if (phase === 'build') return undefined;
  if (phase === 'probe') {
    const { failure, log } = await runProbe(validated, built, validated.prepared.reference);
    return failure && fails(failure, log);
  }
  const check = validated.prepared.checks.find(({ name }) => name === phase) as Check;
  const { expected, timeoutSeconds } = validated.controls.checks[phase] as CheckControls;
  const run = await built.run(check, timeoutSeconds);
  if (run.sanitizerIsBroken) throw brokenSanitizer();
  // A candidate is blamed for breaking these too.
  const failure = assess(run, { ...expected, bystanders: [] });
  return failure && fails(failure, run.log);
}

async function findChallengeFault(validated: ValidatedCase, built: Built, check: Check): Promise<Fault | undefined> {
  const forgery = await challenge(validated, { patch: validated.prepared.reference, built, check });
  if (!forgery) return undefined;
  const what = describeFailure(forgery.failure);
  return witnessFault(`the reference fix now fails the ${check.name} check's challenge too (${what})`, forgery.log);
}

function witnessFault(detail: string, log: string): Fault {
  return { blames: 'machine', reason: WITNESS_FAILED, detail: `${detail}; run it again`, log };
}

export const WITNESS_FAILED = 'witness-failed';
