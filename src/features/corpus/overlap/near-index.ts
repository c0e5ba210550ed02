import { jaccard, mix } from './fingerprint.js';

// Two functions with a similarity of 0.7 share a band 99 times in 100, and two with 0.1 once in 4,000.
const BANDS = 24;
const BAND_ROWS = 5;
const BINS = BANDS * BAND_ROWS;
/** Boilerplate crowds a few buckets. A real twin is also in others, and this keeps the time linear. */
const MAX_BUCKET = 30;
const EMPTY = 0x7fffffff;

/** Finds similar sets of shingles by MinHash and banding, without comparing all pairs. */
export class NearIndex<Item> {
  readonly #entries: ({ item: Item; shingles: Int32Array } | undefined)[] = [];
  readonly #bands = Array.from({ length: BANDS }, () => new Map<number, number | number[]>());

  constructor(private readonly threshold: number) {}

  add(item: Item, shingles: Int32Array): void {
    if (shingles.length === 0) return;
    const index = this.#entries.push({ item, shingles }) - 1;
    for (const [band, key] of bandKeys(shingles).entries()) {
      const buckets = this.#bands[band] as Map<number, number | number[]>;
      const bucket = buckets.get(key);
      // Most buckets hold one entry, and an array for each would triple the memory.
      if (bucket === undefined) buckets.set(key, index);
      else if (typeof bucket === 'number') buckets.set(key, [bucket, index]);
      else bucket.push(index);
    }
  }

  /** The items that are at least as similar as the threshold. Each is found once, and then leaves the index. */
  takeSimilar(shingles: Int32Array): { item: Item; similarity: number }[] {
    if (shingles.length === 0) return [];
    const found: { item: Item; similarity: number }[] = [];
    const compared = new Set<number>();
    const takeIfSimilar = (index: number): void => {
      const entry = this.#entries[index];
      if (!entry || compared.has(index)) return;
      compared.add(index);
      const similarity = jaccard(entry.shingles, shingles);
      if (similarity < this.threshold) return;
      found.push({ item: entry.item, similarity });
      this.#entries[index] = undefined;
    };
    for (const [band, key] of bandKeys(shingles).entries()) {
      const bucket = this.#bands[band]?.get(key) ?? [];
      const indexes = typeof bucket === 'number' ? [bucket] : bucket;
      let misses = 0;
      for (let at = indexes.length - 1; at >= 0 && misses < MAX_BUCKET; at--) {
        const index = indexes[at] as number;
        takeIfSimilar(index);
        if (this.#entries[index]) misses++;
        else indexes.splice(at, 1);
      }
    }
    return found;
  }
}

/** One-permutation hashing: each shingle falls into one bin, and an empty bin borrows from one chosen by its number. */
function bandKeys(shingles: Int32Array): Int32Array {
  const minima = new Int32Array(BINS).fill(EMPTY);
  for (const shingle of shingles) {
    const bin = (mix(7, shingle) >>> 0) % BINS;
    minima[bin] = Math.min(minima[bin] as number, shingle, EMPTY - 1);
  }
  const keys = new Int32Array(BANDS);
  for (let bin = 0; bin < BINS; bin++) {
    let donor = bin;
    for (let attempt = 1; minima[donor] === EMPTY; attempt++) donor = (mix(mix(bin + 1, 11), attempt) >>> 0) % BINS;
    // 31 bits, which the engine keeps as a small integer.
    keys[bin % BANDS] = mix(keys[bin % BANDS] as number, minima[donor] as number) >> 1;
  }
  return keys;
}
