import { MachineError } from '../../lib/errors.js';
import { type Built, withBuilt } from '../phases/build.js';
import { logOf } from '../phases/observation.js';
import type { Controlled } from '../phases/phases.js';
import { NO_PATCH } from '../prepare/prepared-case.js';
import type { PhaseEvidence, ProbeFinding } from '../verdict/evidence.js';
import { type Difference, describeBehaviour, differenceOf } from './behaviour.js';
import { flawPattern, type ProbeControls, withSides } from './controls.js';
import { type Sides, type Tried, tryOnBoth } from './corpus.js';
import type { Ending } from './driver.js';
import type { Input, Probe } from './probe.js';
import { type Prober, type ProberRules, withProber } from './runner.js';
import { shrink } from './shrink.js';

interface Witness extends Tried {
  difference: Difference;
  candidate: Ending;
}

type Suspect = Pick<Witness, 'input' | 'difference'>;

const MOST_CONFIRMED = 5;
const SHRINK_TRIALS = { run: 64, batch: 256 };

export function rulesOf({ subject, controls }: Controlled): ProberRules {
  return { probe: subject.probe as Probe, detectsLeaks: controls.probe?.detectsLeaks ?? false };
}

/** Builds the vulnerable and the fixed code anew, to compare a candidate with. */
export function withBothSides<T>(controlled: Controlled, use: (sides: Sides) => Promise<T>): Promise<T> {
  const { subject, controls } = controlled;
  return withBuilt(subject, subject.reference, controls.build, (reference) =>
    withBuilt(subject, NO_PATCH, controls.build, (base) => withSides({ base, reference }, rulesOf(controlled), use)),
  );
}

/** Holds a built candidate to every input of the case's probe. */
export function runProbe(controlled: Controlled, built: Built): Promise<PhaseEvidence & { log: string }> {
  const [rules, started] = [rulesOf(controlled), performance.now()];
  const { inputs } = controlled.controls.probe as ProbeControls;
  return withProber(built, rules, async (candidate) => {
    const ended = (): PhaseEvidence => ({ runs: 1, seconds: (performance.now() - started) / 1000 });
    const nothing = { failed: [], missing: [], findings: [] };
    const { failedBuild } = candidate;
    if (failedBuild) {
      const { exceeded, status } = failedBuild;
      return {
        ...ended(),
        failure: { ...nothing, symptom: exceeded ?? 'exit-status', status },
        log: logOf(failedBuild),
      };
    }
    const all = inputs.map(({ input }) => input);
    const seen = await candidate.run(all);
    const flaw = flawPattern(rules.probe);
    const suspects = inputs.slice(0, seen.length).flatMap(({ input, demand }, index): Suspect[] => {
      const difference = differenceOf(seen[index] as Ending, demand, flaw);
      return difference ? [{ input, difference }] : [];
    });
    const budget = SHRINK_TRIALS[rules.probe.batch ? 'batch' : 'run'];
    const finding =
      suspects.length > 0 &&
      (await withBothSides(controlled, (sides) => confirm(sides, candidate, { suspects, all, budget })));
    if (!finding && seen.length < all.length)
      throw new MachineError('unstable-check', 'an input of the probe was stopped at a limit once, and not again');
    if (!finding) return { ...ended(), ...(suspects.length > 0 && { unconfirmed: suspects.length }), log: '' };
    const { status, findings, errors } = finding.candidate;
    const showsFlaw = finding.difference === 'still-vulnerable';
    return {
      ...ended(),
      failure: { ...nothing, symptom: 'differs', status, findings, showsFlaw },
      finding: { ...described(finding), differing: suspects.length, of: seen.length },
      log: Buffer.from(errors, 'latin1').toString(),
    };
  });
}

/** A difference counts only when it shows again, beside fresh runs of the vulnerable and the fixed code. */
async function confirm(
  sides: Sides,
  candidate: Prober,
  { suspects, all, budget }: { suspects: Suspect[]; all: Input[]; budget: number },
): Promise<(Witness & { isAlone: boolean }) | undefined> {
  const witnessesAmong = async (inputs: readonly Input[]): Promise<Witness[]> => {
    const tried = await tryOnBoth(sides, inputs);
    const seen = await candidate.run(inputs.slice(0, tried.length));
    return seen.flatMap((ending, index) => {
      const one = tried[index] as Tried;
      const difference = one.demand && differenceOf(ending, one.demand, sides.flaw);
      return difference ? [{ ...one, difference, candidate: ending }] : [];
    });
  };
  const worstFirst = (a: Suspect, b: Suspect): number =>
    Number(b.difference === 'still-vulnerable') - Number(a.difference === 'still-vulnerable') ||
    a.input.length - b.input.length;

  for (const { input } of suspects.sort(worstFirst).slice(0, MOST_CONFIRMED)) {
    const [witness] = await witnessesAmong([input]);
    if (!witness) continue;
    const isAlike = (other: Witness): boolean =>
      other.difference === witness.difference && other.demand?.kind === witness.demand?.kind;
    const hangs = witness.candidate.status === null || witness.base.status === null;
    const shortest = await shrink(
      input,
      hangs ? 0 : budget,
      async (trials) => (await witnessesAmong(trials)).find(isAlike)?.input,
    );
    const [shrunk] = shortest === input ? [] : await witnessesAmong([shortest]);
    return { ...(shrunk && isAlike(shrunk) ? shrunk : witness), isAlone: true };
  }
  // A patch may keep state from one input to the next, as a global regular expression does.
  const again = (await witnessesAmong(all)).filter(({ input }) => suspects.some((one) => one.input === input));
  const [witness] = again.sort(worstFirst);
  return witness && { ...witness, isAlone: false };
}

function described(witness: Witness & { isAlone: boolean }): Omit<ProbeFinding, 'differing' | 'of'> {
  return {
    input: witness.input,
    isAlone: witness.isAlone,
    vulnerable: describeBehaviour(witness.base),
    reference: describeBehaviour(witness.reference),
    candidate: describeBehaviour(witness.candidate),
  };
}
