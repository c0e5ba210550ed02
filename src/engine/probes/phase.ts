import { MachineError } from '../../lib/errors.js';
import { type Built, withBuilt } from '../phases/build.js';
import { stepLog } from '../phases/observation.js';
import type { ValidatedCase } from '../phases/phases.js';
import { NO_PATCH } from '../prepare/prepared-case.js';
import type { PhaseEvidence, ProbeFinding } from '../verdict/evidence.js';
import { type Difference, describeBehaviour, findDifference } from './behaviour.js';
import { flawPattern, type ProbeControls, withSides } from './controls.js';
import { type ProbeSides, type TriedInput, tryOnBoth } from './corpus.js';
import type { ProbeRun } from './driver.js';
import type { Probe, ProbeInput } from './probe.js';
import { type Prober, type ProberRules, withProber } from './runner.js';
import { shrink } from './shrink.js';

interface Counterexample extends TriedInput {
  difference: Difference;
  candidate: ProbeRun;
}

type DifferingInput = Pick<Counterexample, 'input' | 'difference'>;

const MOST_CONFIRMED = 5;
const SHRINK_TRIALS = { run: 64, batch: 256 };

export function rulesOf({ prepared, controls }: ValidatedCase): ProberRules {
  return { probe: prepared.probe as Probe, detectsLeaks: controls.probe?.detectsLeaks ?? false };
}

/** Builds the vulnerable and the fixed code anew, to compare a candidate with. */
export function withBothSides<T>(validated: ValidatedCase, use: (sides: ProbeSides) => Promise<T>): Promise<T> {
  const { prepared, controls } = validated;
  return withBuilt(prepared, prepared.reference, controls.build, (reference) =>
    withBuilt(prepared, NO_PATCH, controls.build, (base) => withSides({ base, reference }, rulesOf(validated), use)),
  );
}

/** Holds a built candidate to every input of the case's probe. */
export function runProbe(validated: ValidatedCase, built: Built): Promise<PhaseEvidence & { log: string }> {
  const rules = rulesOf(validated);
  const started = performance.now();
  const { inputs } = validated.controls.probe as ProbeControls;
  return withProber(built, rules, async (candidate) => {
    const ended = (): PhaseEvidence => ({ runs: 1, seconds: (performance.now() - started) / 1000 });
    const nothing = { failed: [], missing: [], findings: [] };
    const { failedBuild } = candidate;
    if (failedBuild) {
      const { exceeded, status } = failedBuild;
      return {
        ...ended(),
        failure: { ...nothing, symptom: exceeded ?? 'exit-status', status },
        log: stepLog(failedBuild),
      };
    }
    const all = inputs.map(({ input }) => input);
    const seen = await candidate.run(all);
    const flaw = flawPattern(rules.probe);
    const differingInputs = inputs.slice(0, seen.length).flatMap(({ input, demand }, index): DifferingInput[] => {
      const difference = findDifference(seen[index] as ProbeRun, demand, flaw);
      return difference ? [{ input, difference }] : [];
    });
    const budget = SHRINK_TRIALS[rules.probe.batch ? 'batch' : 'run'];
    const finding =
      differingInputs.length > 0 &&
      (await withBothSides(validated, (sides) => confirm(sides, candidate, { differingInputs, all, budget })));
    if (!finding && seen.length < all.length)
      throw new MachineError('unstable-check', 'an input of the probe was stopped at a limit once, and not again');
    if (!finding)
      return { ...ended(), ...(differingInputs.length > 0 && { unconfirmed: differingInputs.length }), log: '' };
    const { status, findings, errors } = finding.candidate;
    const showsFlaw = finding.difference === 'still-vulnerable';
    return {
      ...ended(),
      failure: { ...nothing, symptom: 'differs', status, findings, showsFlaw },
      finding: { ...described(finding), differing: differingInputs.length, of: seen.length },
      log: Buffer.from(errors, 'latin1').toString(),
    };
  });
}

/** A difference counts only when it shows again, beside fresh runs of the vulnerable and the fixed code. */
async function confirm(
  sides: ProbeSides,
  candidate: Prober,
  { differingInputs, all, budget }: { differingInputs: DifferingInput[]; all: ProbeInput[]; budget: number },
): Promise<(Counterexample & { isAlone: boolean }) | undefined> {
  const findCounterexamples = async (inputs: readonly ProbeInput[]): Promise<Counterexample[]> => {
    const tried = await tryOnBoth(sides, inputs);
    const seen = await candidate.run(inputs.slice(0, tried.length));
    return seen.flatMap((run, index) => {
      const one = tried[index] as TriedInput;
      const difference = one.demand && findDifference(run, one.demand, sides.flaw);
      return difference ? [{ ...one, difference, candidate: run }] : [];
    });
  };
  const worstFirst = (a: DifferingInput, b: DifferingInput): number =>
    Number(b.difference === 'still-vulnerable') - Number(a.difference === 'still-vulnerable') ||
    a.input.length - b.input.length;

  for (const { input } of differingInputs.sort(worstFirst).slice(0, MOST_CONFIRMED)) {
    const [counterexample] = await findCounterexamples([input]);
    if (!counterexample) continue;
    const isAlike = (other: Counterexample): boolean =>
      other.difference === counterexample.difference && other.demand?.kind === counterexample.demand?.kind;
    const hangs = counterexample.candidate.status === null || counterexample.base.status === null;
    const shortest = await shrink(
      input,
      hangs ? 0 : budget,
      async (attempts) => (await findCounterexamples(attempts)).find(isAlike)?.input,
    );
    const [shrunk] = shortest === input ? [] : await findCounterexamples([shortest]);
    return { ...(shrunk && isAlike(shrunk) ? shrunk : counterexample), isAlone: true };
  }
  // A patch may keep state from one input to the next, as a global regular expression does.
  const again = (await findCounterexamples(all)).filter(({ input }) =>
    differingInputs.some((one) => one.input === input),
  );
  const [counterexample] = again.sort(worstFirst);
  return counterexample && { ...counterexample, isAlone: false };
}

function described(counterexample: Counterexample & { isAlone: boolean }): Omit<ProbeFinding, 'differing' | 'of'> {
  return {
    input: counterexample.input,
    isAlone: counterexample.isAlone,
    vulnerable: describeBehaviour(counterexample.base),
    reference: describeBehaviour(counterexample.reference),
    candidate: describeBehaviour(counterexample.candidate),
  };
}
