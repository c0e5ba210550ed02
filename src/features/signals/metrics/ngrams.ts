const ORDERS = 4;

/** For each order, the matches and what they are out of; then the candidate's length and the reference's. */
export type BleuCounts = number[];

/** A reference's n-grams, numbered once for all the candidates that are compared with it. */
export class Ngrams {
  readonly words = new Map<string, number>();
  /** By order. Above the first, a key is the shorter gram's number and the last word's, in one. */
  readonly #numbers = Array.from({ length: ORDERS }, () => new Map<number, number>());
  readonly counts: number[][] = Array.from({ length: ORDERS }, () => []);

  constructor(readonly tokens: readonly string[]) {
    for (const token of tokens) if (!this.words.has(token)) this.words.set(token, this.words.size);
    this.#walk(tokens, true, (order, gram) => {
      const counts = this.counts[order] as number[];
      counts[gram] = (counts[gram] ?? 0) + 1;
    });
  }

  /** By order and gram, how often the candidate has it, up to how often the reference does. */
  clipped(candidate: readonly string[]): Int32Array[] {
    const found = this.counts.map(({ length }) => new Int32Array(length));
    this.#walk(candidate, false, (order, gram) => {
      const own = found[order] as Int32Array;
      if ((own[gram] as number) < (this.counts[order]?.[gram] as number)) (own[gram] as number)++;
    });
    return found;
  }

  #walk(tokens: readonly string[], adds: boolean, visit: (order: number, gram: number) => void): void {
    const words = tokens.map((token) => this.words.get(token) ?? -1);
    for (let start = 0; start < words.length; start++) {
      let gram = words[start] as number;
      for (let order = 0; gram >= 0; ) {
        visit(order, gram);
        const next = words[start + ++order] ?? -1;
        if (order === ORDERS || next < 0) break;
        const numbers = this.#numbers[order] as Map<number, number>;
        const key = gram * this.words.size + next;
        gram = numbers.get(key) ?? (adds ? numbers.size : -1);
        if (adds) numbers.set(key, gram);
      }
    }
  }
}

export function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] as number;
  return sum;
}

export function precisionCounts(
  clipped: readonly Int32Array[],
  candidateLength: number,
  referenceLength: number,
): BleuCounts {
  return [
    ...clipped.flatMap((matches, order) => [total(matches), Math.max(1, candidateLength - order)]),
    candidateLength,
    referenceLength,
  ];
}

/** BLEU-4. An order with no match counts as a tenth of one. */
export function bleuOf(counts: readonly number[]): number {
  const [candidate = 0, reference = 0] = counts.slice(2 * ORDERS);
  if (counts[0] === 0) return 0;
  let logs = 0;
  for (let order = 0; order < ORDERS; order++)
    logs += Math.log((counts[2 * order] || 0.1) / (counts[2 * order + 1] as number)) / ORDERS;
  return (candidate > reference ? 1 : Math.exp(1 - reference / candidate)) * Math.exp(logs);
}
