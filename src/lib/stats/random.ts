export const DEFAULT_SEED = 1;

export interface Random {
  /** 32 random bits, as a signed integer. */
  bits(): number;
  /** Strictly between 0 and 1. */
  uniform(): number;
}

/** The sfc32 generator: integer arithmetic only, so a seed gives the same stream on every machine. */
export function seededRandom(seed: number): Random {
  const state = Int32Array.of(0, seed, 0x9e3779b9, 1);
  const bits = (): number => {
    const b = state[1] as number;
    const c = state[2] as number;
    const counter = state[3] as number;
    const result = ((state[0] as number) + b + counter) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    state[3] = counter + 1;
    return result;
  };
  // Neighbouring seeds start alike, and need a few rounds to part.
  for (let round = 0; round < 16; round++) bits();
  return { bits, uniform: () => ((bits() >>> 0) + 0.5) / 2 ** 32 };
}

export function drawNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(random.uniform())) * Math.cos(2 * Math.PI * random.uniform());
}

/** The method of Marsaglia and Tsang. */
export function drawGamma(random: Random, shape: number): number {
  if (shape < 1) return drawGamma(random, shape + 1) * random.uniform() ** (1 / shape);
  const d = shape - 1 / 3;
  for (;;) {
    const x = drawNormal(random);
    const root = 1 + x / Math.sqrt(9 * d);
    const v = root * root * root;
    if (v > 0 && Math.log(random.uniform()) < (x * x) / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}

/** Heads among fair coins, tossed 32 at a time. */
export function drawHeads(random: Random, coins: number): number {
  let heads = 0;
  for (let left = coins; left > 0; left -= 32) heads += countOnes(random.bits() >>> Math.max(0, 32 - left));
  return heads;
}

function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function shuffleInPlace(random: Random, items: unknown[]): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random.uniform() * (last + 1));
    const item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
}
