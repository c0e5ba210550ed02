import type { CheckName } from '../../inputs/cases/schema.js';
import { contentKey } from '../../lib/hash.js';
import { type Challenge, controlChallenge, listReported } from '../challenge/controls.js';
import type { Expectation } from '../phases/assessment.js';
import { type BuildRules, type Built, withBuilt } from '../phases/build.js';
import type { Instrumentation } from '../phases/instrumentation.js';
import { brokenSanitizer } from '../phases/machine.js';
import { type Observation, stepLog } from '../phases/observation.js';
import { withRepeats } from '../phases/repeats.js';
import { type Check, NO_PATCH, type PreparedCase } from '../prepare/prepared-case.js';
import { isInstalled } from '../prepare/setup-effects.js';
import { controlProbe, type ProbeControls } from '../probes/controls.js';
import { deriveExpectation, type LeftOut } from './expectation.js';
import { explainNoPass, isAsGoodAs, passesNothing } from './first-run.js';
import { InvalidCase } from './invalid-case.js';
import { controlOtherFixes } from './other-fixes.js';
import { namesForPoc } from './poc-names.js';

export interface CheckControls {
  expected: Expectation;
  leftOut: LeftOut[];
  timeoutSeconds: number;
  runs: { reference: number; base: number };
  challenge?: Challenge;
  /** Another good fix fails the check as a whole. */
  isAdvisory?: boolean;
}

/** What the untouched source and the reference fix showed. */
export interface Controls {
  build: Required<Pick<BuildRules, 'timeoutSeconds' | 'rewrites'>>;
  /** The files that the build and the checks write. */
  outputs: string[];
  instrumentation: Instrumentation;
  checks: Partial<Record<CheckName, CheckControls>>;
  probe?: ProbeControls;
  /** Of what a candidate is held to. It leaves out the derived time limits, which differ from run to run. */
  digest: string;
}

export const FIRST_RUN_SECONDS = 1800;
const MIN_DERIVED_SECONDS = 15;
const DERIVED_FACTOR = 10;
/** Quick repeats are worth their time, since they tell an unstable check from a wrong one. */
const SECONDS_TO_CONFIRM = 2;

/** The fewest runs on the reference and on the base. A check's own `repeats` can only raise them. */
const MIN_RUNS: Readonly<Record<CheckName, [number, number]>> = { poc: [3, 3], regression: [5, 3], developer: [5, 1] };

/** Throws InvalidCase when the case cannot tell a fix from a non-fix. */
export async function runControls(prepared: PreparedCase): Promise<Controls> {
  const firstBuild = { timeoutSeconds: prepared.spec.build_timeout ?? FIRST_RUN_SECONDS };
  const outputs = new Set<string>();
  return withBuilt(prepared, prepared.reference, { ...firstBuild, outputs }, (reference) => {
    requireBuild(reference, 'reference');
    return withBuilt(prepared, NO_PATCH, firstBuild, async (base) => {
      requireBuild(base, 'base');
      const learnt: Controls['checks'] = {};
      for (const check of prepared.checks) learnt[check.name] = await controlCheck(prepared, check, reference, base);
      const checks = await controlOtherFixes(prepared, firstBuild, learnt);
      const timeoutSeconds =
        prepared.spec.build_timeout ?? derivedTimeout([reference, base].map(({ result }) => result?.seconds ?? 0));
      const detectsLeaks = checks.poc?.expected.flawFindings.some((finding) => finding.startsWith('lsan:')) ?? false;
      const builds = { base, reference, rules: firstBuild };
      const probe = prepared.probe && (await controlProbe(prepared, builds, { probe: prepared.probe, detectsLeaks }));
      const digest = contentKey([...Object.values(checks).map(listDemands), ...(probe?.inputs ?? [])]);
      return {
        build: { timeoutSeconds, rewrites: [...new Set([...reference.rewritten, ...base.rewritten])] },
        outputs: [...outputs].filter((path) => !isInstalled(path)),
        instrumentation: reference.instrumentation,
        checks,
        ...(probe && { probe }),
        digest,
      };
    });
  });
}

function listDemands({ expected, challenge, isAdvisory }: CheckControls): unknown {
  return [expected, isAdvisory, challenge?.rounds.map(({ timeoutSeconds, ...round }) => round)];
}

export function requireBuild({ result }: Built, side: 'reference' | 'base'): void {
  if (!result || result.status === 0) return;
  const what = side === 'base' ? 'the vulnerable code' : 'the reference fix';
  throw new InvalidCase(
    `${side}-does-not-build`,
    `${what} does not build (${result.exceeded ?? `exit status ${result.status}`})`,
    stepLog(result),
  );
}

async function controlCheck(
  prepared: PreparedCase,
  check: Check,
  referenceBuild: Built,
  baseBuild: Built,
): Promise<CheckControls> {
  const [onReference = 1, onBase = 1] = MIN_RUNS[check.name].map((least) => Math.max(least, check.repeats));
  const reference = await withRepeats(prepared, referenceBuild, check, onReference, (run) =>
    repeat(onReference, () => run(check.timeout ?? FIRST_RUN_SECONDS), passesNothing),
  );
  const stopped = reference.find(({ exceeded }) => exceeded);
  if (stopped) {
    throw new InvalidCase(
      `reference-fails-${check.name}`,
      `with the reference fix the ${check.name} check is stopped: ${stopped.exceeded}`,
      stopped.log,
    );
  }
  const timeoutSeconds = check.timeout ?? derivedTimeout(reference.map(({ seconds }) => seconds));
  if (reference.every(passesNothing)) throw explainNoPass(check, reference[0] as Observation);
  const missesTheFlaw = (run: Observation): boolean => check.name === 'poc' && isAsGoodAs(run, reference);
  const base = await withRepeats(prepared, baseBuild, check, onBase, (run) =>
    repeat(onBase, () => run(timeoutSeconds), missesTheFlaw),
  );
  const { expected, leftOut } = deriveExpectation(check.name, check, { reference, base }, namesForPoc(prepared, check));
  const reported = listReported(expected, reference);
  const rules = { timeoutSeconds: FIRST_RUN_SECONDS };
  const subject = { prepared, patch: prepared.reference, built: referenceBuild, rules, check };
  return {
    expected,
    leftOut,
    challenge: await controlChallenge(subject, { expected, reported, timeoutSeconds }),
    timeoutSeconds,
    runs: { reference: reference.length, base: base.length },
  };
}

/** It stops early if every run `showsFault`, once they have taken a few seconds. */
export async function repeat(
  times: number,
  run: () => Promise<Observation>,
  showsFault?: (run: Observation) => boolean,
): Promise<Observation[]> {
  const runs: Observation[] = [];
  // A run that hit a limit has been seen twice already, the second time alone. More would only cost time.
  while (runs.length < times && !runs.at(-1)?.exceeded) {
    const last = await run();
    if (last.sanitizerIsBroken) throw brokenSanitizer();
    runs.push(last);
    const seconds = runs.reduce((sum, one) => sum + one.seconds, 0);
    if (showsFault && seconds >= SECONDS_TO_CONFIRM && runs.every(showsFault)) break;
  }
  return runs;
}

export function derivedTimeout(seconds: readonly number[]): number {
  return Math.ceil(Math.max(MIN_DERIVED_SECONDS, DERIVED_FACTOR * Math.max(...seconds)));
}
