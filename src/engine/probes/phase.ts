import { MachineError } from '../../lib/errors.js';
import type { Built } from '../phases/build.js';
import { stepLog } from '../phases/observation.js';
import type { PhaseResult, ValidatedCase } from '../phases/phases.js';
import type { Patch } from '../prepare/prepared-case.js';
import { findDifference } from './behaviour.js';
import { rulesOf, withVersions } from './comparison.js';
import {
  type Counterexample,
  confirmAlone,
  confirmInOrder,
  type DifferingInput,
  describeCounterexample,
  isFailure,
  type Trial,
} from './confirm.js';
import type { ProbeControls } from './controls.js';
import type { ProbeRun } from './driver.js';
import { findOwnDifferences, makeOwnInputs, unlikeReference } from './own-inputs.js';
import { type Prober, withProber } from './runner.js';
import { signsOf } from './signs.js';

type Probed = Omit<PhaseResult, 'runs' | 'seconds'>;

const SHRINK_TRIALS = { run: 64, batch: 256 };
/** An input that only gives a flag is worth less time. */
const UNUSUAL_SHRINK_TRIALS = 16;
const NO_TESTS = { failed: [], missing: [], findings: [] };

/** Holds a built candidate to every input of the case's probe, and to inputs that are made from its own code. */
export function runProbe(validated: ValidatedCase, built: Built, patch: Patch): Promise<PhaseResult> {
  const started = performance.now();
  return withProber(built, rulesOf(validated), async (candidate) => {
    const probed = await probeCandidate(validated, candidate, patch);
    return { runs: 1, seconds: (performance.now() - started) / 1000, ...probed };
  });
}

async function probeCandidate(validated: ValidatedCase, candidate: Prober, patch: Patch): Promise<Probed> {
  if (candidate.failedBuild) {
    const { exceeded, status } = candidate.failedBuild;
    return {
      failure: { ...NO_TESTS, symptom: exceeded ?? 'exit-status', status },
      log: stepLog(candidate.failedBuild),
    };
  }
  const { inputs } = validated.controls.probe as ProbeControls;
  const all = inputs.map(({ input }) => input);
  const seen = await candidate.run(all);
  const signs = signsOf(rulesOf(validated).probe);
  const differing = inputs.slice(0, seen.length).flatMap(({ input, demand }, index): DifferingInput[] => {
    const difference = findDifference(seen[index] as ProbeRun, demand, signs);
    return difference ? [{ input, difference }] : [];
  });

  const failing = differing.filter(isFailure);
  if (failing.length > 0) {
    const confirm = async (trial: Trial): Promise<Counterexample | undefined> =>
      (await confirmAlone(trial, failing)) ?? confirmInOrder(trial, failing, all);
    const found = await withTrial(validated, candidate, confirm);
    if (found) return failedOn(found, failing.length, seen.length);
  }
  if (seen.length < all.length) {
    throw new MachineError('unstable-check', 'an input of the probe was stopped at a limit once, and not again');
  }
  const unusual = differing.filter((one) => !isFailure(one));
  const rest = await probeFurther(validated, candidate, patch, unusual);
  return { ...rest, ...(failing.length > 0 && { unconfirmed: failing.length }) };
}

/** For a candidate that has failed on none of the case's inputs. */
async function probeFurther(
  validated: ValidatedCase,
  candidate: Prober,
  patch: Patch,
  unusualSoFar: readonly DifferingInput[],
): Promise<Probed> {
  const own = await makeOwnInputs(validated, patch);
  const suspects = await unlikeReference(validated, candidate, own);
  if (suspects.length === 0 && unusualSoFar.length === 0) return { log: '' };
  const total = (validated.controls.probe as ProbeControls).inputs.length + own.length;
  return withTrial(validated, candidate, async (trial) => {
    const differing = [...unusualSoFar, ...(await findOwnDifferences(trial, suspects))];
    const failing = differing.filter(isFailure);
    const found = await confirmAlone(trial, failing);
    if (found) return failedOn(found, failing.length, total);
    const unusual = differing.filter((one) => !isFailure(one));
    const example = await confirmAlone({ ...trial, shrinkTrials: UNUSUAL_SHRINK_TRIALS }, unusual);
    return { ...(example && { unusual: describeCounterexample(example, unusual.length, total) }), log: '' };
  });
}

function withTrial<T>(validated: ValidatedCase, candidate: Prober, use: (trial: Trial) => Promise<T>): Promise<T> {
  const shrinkTrials = SHRINK_TRIALS[rulesOf(validated).probe.batch ? 'batch' : 'run'];
  return withVersions(validated, (versions) => use({ versions, candidate, shrinkTrials }));
}

function failedOn(found: Counterexample, differing: number, of: number): Probed {
  const { status, findings, errors } = found.candidate;
  return {
    failure: { ...NO_TESTS, symptom: 'differs', status, findings, showsFlaw: found.difference === 'still-vulnerable' },
    finding: describeCounterexample(found, differing, of),
    log: Buffer.from(errors, 'latin1').toString(),
  };
}
