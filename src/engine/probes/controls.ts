import { tokenizeCode } from '../../languages/syntax/lexer.js';
import { changedLines } from '../../lib/diff/index.js';
import { countWhere, distinct } from '../../lib/groups.js';
import { InvalidCase } from '../controls/invalid-case.js';
import type { BuildRules, Built } from '../phases/build.js';
import { stepLog } from '../phases/observation.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import { type Demand, describeBehaviour, fingerprint, kindOf } from './behaviour.js';
import { growCorpus, type ProbeSides, type TriedInput, tryOnBoth } from './corpus.js';
import { fuzzedInputs } from './fuzzer.js';
import { allowForOtherFixes, withOtherFixes } from './other-fixes.js';
import type { ProbeInput } from './probe.js';
import { type ProberRules, withProber } from './runner.js';
import { signsOf } from './signs.js';

/** The inputs of a case, and what the vulnerable and the fixed code showed on them. */
export interface ProbeControls {
  inputs: { input: ProbeInput; demand: Demand }[];
  detectsLeaks: boolean;
  tried: number;
  unstable: number;
  /** Inputs that are left out because another good fix fails on them. */
  excused?: ProbeInput[];
}

export interface ProbeCounts {
  variants: number;
  harmless: number;
  /** Those of the harmless inputs on which a difference is only flagged. Absent when there is none. */
  unusual?: number;
  tried: number;
  unstable: number;
}

const STABILITY_RUNS = 2;

export function withSides<T>(
  builds: { base: Built; reference: Built },
  rules: ProberRules,
  use: (sides: ProbeSides) => Promise<T>,
): Promise<T> {
  return withProber(builds.reference, rules, (reference) =>
    withProber(builds.base, rules, (base) => {
      const failed = reference.failedBuild ?? base.failedBuild;
      const side = reference.failedBuild ? 'the reference fix' : 'the vulnerable code';
      if (failed) throw new InvalidCase('bad-probe', `probe.build fails on ${side}`, stepLog(failed));
      return use({ base, reference, signs: signsOf(rules.probe) });
    }),
  );
}

/** Throws InvalidCase when the probe could reject nobody. */
export function controlProbe(
  prepared: PreparedCase,
  builds: { base: Built; reference: Built; rules: BuildRules },
  rules: ProberRules,
): Promise<ProbeControls> {
  const { probe, detectsLeaks } = rules;
  return withSides(builds, rules, async (sides) => {
    const seeds = await tryOnBoth(sides, probe.seeds);
    const fuzzed = probe.fuzz === undefined ? [] : await fuzzedInputs(sides.base.runStep, probe.fuzz, probe.seeds);
    if (!seeds.some(({ demand }) => demand))
      throw useless('the reference fix crashes, or shows the flaw, on every seed', seeds);
    const vocabulary = { seeds: probe.seeds, ofFix: literalsOfFix(prepared), fuzzed };
    const { chosen, pool } = await growCorpus(sides, seeds, vocabulary, probe.inputs);
    const stable = await stableAmong(sides, chosen);
    if (stable.length === 0) throw useless('no input behaves the same twice', seeds);
    const behaviours = distinct(stable.flatMap(({ base, reference }) => [base, reference].map(fingerprint)));
    if (behaviours.length === 1) throw useless('every input behaves the same, before and after the fix', seeds);
    const allowed = await withOtherFixes(prepared, builds.rules, rules, (others) =>
      allowForOtherFixes(others, stable, sides.signs),
    );
    const inputs = allowed.flatMap(({ input, demand }) => (demand ? { input, demand } : []));
    const excused = allowed.flatMap(({ input, demand }) => (demand ? [] : input));
    return { inputs, detectsLeaks, tried: pool.length, unstable: chosen.length - stable.length, excused };
  });
}

export function countsOf({ inputs, tried, unstable }: ProbeControls): ProbeCounts {
  const variants = countWhere(inputs, ({ demand }) => demand.kind === 'variant');
  const unusual = countWhere(inputs, ({ demand }) => kindOf(demand) === 'unusual');
  return { variants, harmless: inputs.length - variants, ...(unusual > 0 && { unusual }), tried, unstable };
}

/** The first run goes backwards, so that an input which depends on the one before it shows. */
export async function stableAmong(sides: ProbeSides, chosen: readonly TriedInput[]): Promise<TriedInput[]> {
  const both = ({ input, base, reference }: TriedInput): string => fingerprint(base) + fingerprint(reference) + input;
  // These were stopped twice already, the second time alone.
  const hanging = chosen.filter(({ base }) => base.status === null);
  let stable = chosen.filter(({ base }) => base.status !== null);
  for (let run = 0; run < STABILITY_RUNS; run++) {
    const inputs = stable.reverse().map(({ input }) => input);
    const again = new Set((await tryOnBoth(sides, inputs)).map(both));
    stable = stable.filter((tried) => again.has(both(tried)));
  }
  return [...stable, ...hanging];
}

export function literalsOfFix({ reference, spec }: PreparedCase): string[] {
  const added = reference.changes.flatMap((change) => changedLines(change).added).join('\n');
  const literals = tokenizeCode(added, spec.language).flatMap(({ kind, text }) => {
    if (kind === 'string') return text.length <= 32 && !/\w \w/.test(text) ? [text.slice(1, -1)] : [];
    const words = kind === 'regex' ? (text.match(/\w+/g) ?? []) : [text];
    return words.filter((word) => /^(\d{1,10}|0x[\da-f]{1,8})$/i.test(word)).map((word) => String(Number(word)));
  });
  return distinct(literals.map((text) => Buffer.from(text).toString('latin1')));
}

function useless(why: string, [seed]: readonly TriedInput[]): InvalidCase {
  const log = seed ? `${describeBehaviour(seed.reference)}\n${seed.reference.errors}`.trim() : '';
  return new InvalidCase('bad-probe', `the probe can judge no patch: ${why}`, log);
}
