import { MachineError } from '../../lib/errors.js';
import { without } from '../../lib/groups.js';
import type { CheckControls } from '../controls/controls.js';
import type { Check } from '../prepare/prepared-case.js';
import type { Failure } from '../verdict/evidence.js';
import { assess, type Expectation, knownTests } from './assessment.js';
import { type Built, withBuilt } from './build.js';
import { excerptOfRun } from './excerpt.js';
import { brokenSanitizer } from './machine.js';
import type { Observation } from './observation.js';
import type { PhaseResult, ValidatedCase } from './phases.js';
import { withRepeats } from './repeats.js';
import { recognise } from './test-identity.js';

/** How often the reference fix runs when a candidate's failure may be the test's own. */
const STABILITY_RUNS = 20;

/** Runs a check on a built patch, as often as the case asks or until it fails. */
export function runCheck(validated: ValidatedCase, built: Built, check: Check): Promise<PhaseResult> {
  const { expected, timeoutSeconds, isAdvisory } = validated.controls.checks[check.name] as CheckControls;
  return withRepeats(validated.prepared, built, check, check.repeats, async (runOnce) => {
    const runAgain = async (): Promise<Observation> => recognise(await runOnce(timeoutSeconds), knownTests(expected));
    const phase: PhaseResult = { runs: 0, seconds: 0, log: '' };
    while (phase.runs < check.repeats && !phase.failure) {
      const run = await runAgain();
      const failure = assess(run, expected);
      recordRun(phase, run, failure, expected);
      if (!failure) continue;
      if (isAdvisory && !showsFlaw(failure, check))
        return { ...phase, advisory: [...failure.failed, ...failure.missing] };

      const isDoubtful = await mayBeUnstable(check, run, expected, runAgain);
      const suspects = [...failure.failed, ...failure.missing];
      const excused = isDoubtful ? await findUnstableTests(validated, check, suspects) : [];
      if (excused.length > 0) phase.excused = excused;
      const remaining = assess(run, excusing(excused, expected, check));
      if (!remaining) continue;
      phase.failure = markFlaw(remaining, check);
      phase.excerpt = excerptOfRun(run, remaining.failed);
    }
    return phase;
  });
}

function recordRun(phase: PhaseResult, run: Observation, failure: Failure | undefined, expected: Expectation): void {
  phase.runs++;
  phase.seconds += run.seconds;
  phase.log = run.log;
  const shared = without(run.findings, failure?.findings ?? []);
  if (shared.length > 0) phase.sharedFindings = shared;
  const broken = expected.bystanders.filter((test) => run.tests.get(test) === 'fail');
  if (broken.length > 0) phase.broken = broken;
  const advisory = expected.advisory?.filter((test) => run.tests.get(test) !== 'pass') ?? [];
  if (advisory.length > 0) phase.advisory = advisory;
}

/** A PoC that triggers once has shown the flaw. Any other failure that does not come back may be the test's own. */
async function mayBeUnstable(
  check: Check,
  failedRun: Observation,
  expected: Expectation,
  runAgain: () => Promise<Observation>,
): Promise<boolean> {
  if (failedRun.sanitizerIsBroken) return true;
  if (check.name === 'poc' || failedRun.exceeded) return false;
  return assess(await runAgain(), expected) === undefined;
}

/** Those of the suspects that the reference fix fails too, given more runs than the controls gave it. */
function findUnstableTests(
  { prepared, controls }: ValidatedCase,
  check: Check,
  suspects: readonly string[],
): Promise<string[]> {
  const { expected, timeoutSeconds } = controls.checks[check.name] as CheckControls;
  return withBuilt(prepared, prepared.reference, controls.build, async (reference) => {
    let steady = [...suspects];
    for (let count = 0; count < STABILITY_RUNS; count++) {
      const run = await reference.run(check, timeoutSeconds);
      if (run.sanitizerIsBroken) throw brokenSanitizer();
      const failure = assess(run, expected);
      if (failure) steady = without(steady, [...failure.failed, ...failure.missing]);
      if (steady.length === 0) break;
    }
    return without(suspects, steady);
  });
}

function excusing(tests: readonly string[], expected: Expectation, { name }: Check): Expectation {
  const required = without(expected.required, tests);
  if (required.length === 0) {
    throw new MachineError('unstable-check', `the ${name} check also fails now and then with the reference fix`);
  }
  return { ...expected, required, mayFail: [...expected.mayFail, ...tests] };
}

/** A developer's test may fail for the flaw itself, or only for other behaviour. */
function markFlaw(failure: Failure, check: Check): Failure {
  return check.name === 'developer' ? { ...failure, showsFlaw: showsFlaw(failure, check) } : failure;
}

function showsFlaw({ findings, failed, symptom }: Failure, { shows_flaw }: Check): boolean {
  if (findings.length > 0) return true;
  if (shows_flaw === undefined) return false;
  const pattern = new RegExp(shows_flaw);
  return symptom === 'timeout' || failed.some((test) => pattern.test(test));
}
