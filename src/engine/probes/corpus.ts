import { groupBy, inTurn } from '../../lib/groups.js';
import { DEFAULT_SEED, seededRandom, shuffleInPlace } from '../../lib/stats/random.js';
import { type Demand, deriveDemand, fingerprint, type InputKind, kindOf } from './behaviour.js';
import type { ProbeRun } from './driver.js';
import { createMutator, type Vocabulary, withOneMark } from './mutate.js';
import type { ProbeInput } from './probe.js';
import type { Prober } from './runner.js';
import { shrink } from './shrink.js';
import type { Signs } from './signs.js';

export interface TriedInput {
  input: ProbeInput;
  base: ProbeRun;
  reference: ProbeRun;
  /** Undefined when the input can judge nobody. */
  demand: Demand | undefined;
}

/** The vulnerable and the fixed code, side by side. */
export interface ProbeSides {
  base: Prober;
  reference: Prober;
  signs: Signs;
}

const GENERATIONS = 2;
const MAX_MARKED_BYTES = 4096;
const ATTEMPTS_AN_INPUT = 20;
const BOUNDARY_TRIALS = 96;
/** A hang costs three times the time limit, so a run gives up after this many. */
const MOST_STOPS = 2;

export async function tryOnBoth(
  { base, reference, signs }: ProbeSides,
  inputs: readonly ProbeInput[],
): Promise<TriedInput[]> {
  const before = await base.run(inputs, MOST_STOPS);
  const after = await reference.run(inputs.slice(0, before.length), MOST_STOPS);
  return after.map((fixed, index) => {
    const vulnerable = before[index] as ProbeRun;
    return {
      input: inputs[index] as ProbeInput,
      base: vulnerable,
      reference: fixed,
      demand: deriveDemand(vulnerable, fixed, signs),
    };
  });
}

/** Mutates for some generations, and returns at most `size` inputs that can judge, with all that were tried. */
export async function growCorpus(
  sides: ProbeSides,
  seeds: readonly TriedInput[],
  vocabulary: Vocabulary & { fuzzed: readonly ProbeInput[] },
  size: number,
): Promise<{ chosen: TriedInput[]; pool: TriedInput[] }> {
  const random = seededRandom(DEFAULT_SEED);
  const mutate = createMutator(random, vocabulary);
  const pool = new Map(seeds.map((seed) => [seed.input, seed]));
  const explore = async (inputs: readonly ProbeInput[]): Promise<void> => {
    const fresh = [...new Set(inputs)].filter((input) => !pool.has(input));
    for (const tried of await tryOnBoth(sides, fresh)) pool.set(tried.input, tried);
  };
  await explore(vocabulary.fuzzed.slice(0, GENERATIONS * size));
  const marked = seeds.flatMap(({ input, demand }) =>
    demand?.kind === 'variant' && input.length < MAX_MARKED_BYTES ? [...withOneMark(input)] : [],
  );
  shuffleInPlace(random, marked);
  await explore(marked.slice(0, size));
  for (let generation = 0; generation < GENERATIONS; generation++) {
    // Half of the parents stay seeds, or the inputs would drift away from anything that a user types.
    const families = [seeds, mostDiverse([...pool.values()], Math.ceil(size / 4))].filter(({ length }) => length > 0);
    const children = new Set<ProbeInput>();
    for (let attempt = 0; children.size < size && attempt < size * ATTEMPTS_AN_INPUT; attempt++) {
      const parents = families[attempt % families.length] as TriedInput[];
      const child = mutate((parents[Math.floor(random.uniform() * parents.length)] as TriedInput).input);
      if (!pool.has(child)) children.add(child);
    }
    await explore([...children]);
  }
  const edge = await edgeOfTheFlaw(pool, explore);
  const first = [...seeds, ...edge].filter(({ demand }) => demand);
  const chosen = [...new Set([...first, ...mostDiverse([...pool.values()], size)])].slice(0, size);
  return { chosen, pool: [...pool.values()] };
}

/** A shortest variant and its next neighbours, where a limit that is off by one shows. */
async function edgeOfTheFlaw(
  pool: Map<ProbeInput, TriedInput>,
  explore: (inputs: ProbeInput[]) => Promise<void>,
): Promise<TriedInput[]> {
  const isVariant = (input: ProbeInput): boolean =>
    pool.get(input)?.demand?.kind === 'variant' && pool.get(input)?.base.status !== null;
  const [start] = [...pool.keys()].filter(isVariant).sort((a, b) => a.length - b.length);
  if (start === undefined) return [];
  const shortest = await shrink(start, BOUNDARY_TRIALS, async (attempts) => {
    await explore(attempts);
    return attempts.find(isVariant);
  });
  const middle = Math.floor(shortest.length / 2);
  const edge = [shortest, shortest.slice(0, -1), shortest.slice(0, middle) + shortest.slice(middle + 1)];
  await explore(edge);
  return edge.flatMap((input) => pool.get(input) ?? []);
}

/** The kinds of input in turn, of each the different behaviours in turn, and of those the different marks. */
function mostDiverse(pool: readonly TriedInput[], count: number): TriedInput[] {
  const ofKind = (kind: InputKind): TriedInput[] => {
    const own = pool.filter(({ demand }) => demand && kindOf(demand) === kind);
    const alike = groupBy(own, ({ base, reference }) => fingerprint(base) + fingerprint(reference));
    return inTurn([...alike.values()].map((some) => inTurn([...groupBy(some, marksOf).values()])));
  };
  return inTurn([ofKind('variant'), ofKind('harmless'), ofKind('unusual')]).slice(0, count);
}

function marksOf({ input }: TriedInput): string {
  return [...new Set(input.replace(/\w/g, '').replace(/[^\t\n\r -~]/g, '\0'))].sort().join('');
}
