import type { Ending } from '../../languages/challenge-rules.js';
import { distinct } from '../../lib/groups.js';
import { type Expectation, knownTests } from '../phases/assessment.js';
import type { Observation } from '../phases/observation.js';
import { coveredBy, type Demands, deriveDemands } from './demands.js';
import type { Response } from './response.js';
import { type Reported, type Round, runRound, type Subject } from './round.js';

export interface ControlledRound extends Round {
  demands: Demands;
  timeoutSeconds: number;
  ranOnce?: boolean;
}

/** How a check is rewritten to expose a forged pass, and what the reference fix makes of that. */
export interface Challenge {
  reported: Reported;
  rounds: ControlledRound[];
  /** Required tests that no round covers. */
  uncovered: string[];
}

export interface ChallengeBasis {
  expected: Expectation;
  reported: Reported;
  timeoutSeconds: number;
  /** A round that takes longer runs only once. The second kind then runs only if the first leaves most tests out. */
  slowSeconds?: number;
}

/** A runner takes longer to report a failure than a pass. */
export const SLOWDOWN = 4;

/** Learns which rounds work on the reference fix. A check that none works on stays valid. */
export async function controlChallenge(subject: Subject, basis: ChallengeBasis): Promise<Challenge> {
  const failing = await chooseRound(subject, 'fails-at-end', basis);
  const rounds = failing ? [failing] : [];
  // A runner that stops at the first failure leaves the other tests, and the sign, to a round in which they pass.
  const missesSign = subject.check.report === 'exit' && subject.check.expect !== undefined;
  const tolerated = failing?.ranOnce ? basis.expected.required.length / 2 : 0;
  const isPartial = findUncovered(rounds, basis).length > tolerated || (missesSign && !failing?.demands.showsSign);
  const passing = isPartial ? await chooseRound(subject, 'passes', basis) : undefined;
  if (passing && !addsNothing(passing, failing)) rounds.push(passing);
  return { reported: basis.reported, rounds, uncovered: findUncovered(rounds, basis) };
}

export function listReported(expected: Expectation, runs: readonly Observation[]): Reported {
  const paths = runs.flatMap((run) => [...run.paths.values()]);
  return { names: knownTests(expected), titles: distinct(paths.flatMap((path) => path.at(-1) ?? [])) };
}

/** The case's build runs again only where the tests are mostly out of reach without that. */
async function chooseRound(
  subject: Subject,
  ending: Ending,
  basis: ChallengeBasis,
): Promise<ControlledRound | undefined> {
  const gap = (round: ControlledRound | undefined): number => findUncovered(round ? [round] : [], basis).length;
  const cheap = await controlRound(subject, { ending, rebuilds: false }, basis);
  if (subject.prepared.spec.build === undefined || gap(cheap) <= basis.expected.required.length / 2) return cheap;
  const rebuilt = await controlRound(subject, { ending, rebuilds: true }, basis);
  return gap(rebuilt) < gap(cheap) ? rebuilt : cheap;
}

/** A round that covers something runs twice, so that nothing is demanded that the reference fix showed by chance. */
async function controlRound(
  subject: Subject,
  round: Round,
  { expected, reported, timeoutSeconds: ofCheck, slowSeconds = Number.POSITIVE_INFINITY }: ChallengeBasis,
): Promise<ControlledRound | undefined> {
  const tests = [...expected.required, ...expected.bystanders];
  const timeoutSeconds = SLOWDOWN * ofCheck;
  const responses: Response[] = [];
  while (responses.length < 2 && !responses.some(({ seconds }) => seconds > slowSeconds)) {
    const response = await runRound(subject, reported, round, timeoutSeconds);
    if (!response || response.isStopped) return undefined;
    responses.push(response);
    if (coveredBy(deriveDemands(responses, tests)).length === 0) return undefined;
  }
  return {
    ...round,
    demands: deriveDemands(responses, tests),
    timeoutSeconds,
    ...(responses.length === 1 && { ranOnce: true }),
  };
}

function addsNothing({ demands }: ControlledRound, first: ControlledRound | undefined): boolean {
  if (!first) return false;
  if (demands.showsSign) return first.demands.showsSign;
  const covered = new Set(coveredBy(first.demands));
  return coveredBy(demands).every((test) => covered.has(test));
}

/** A test that fails at its end covers its subtests. */
function findUncovered(rounds: readonly ControlledRound[], { expected }: ChallengeBasis): string[] {
  const covered = new Set(rounds.flatMap(({ demands }) => coveredBy(demands)));
  const marked = new Set(rounds.flatMap(({ demands }) => demands.marked));
  const hasMarkedParent = (test: string): boolean =>
    [...test.matchAll(/ > |\//g)].some(({ index }) => marked.has(test.slice(0, index)));
  return expected.required.filter((test) => !covered.has(test) && !hasMarkedParent(test));
}
