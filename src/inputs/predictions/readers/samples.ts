export interface NumberedSample {
  sample: number;
  /** The row repeats a case and system with no number of its own, or with one that is taken. */
  duplicate: boolean;
}

export type SampleNumberer = (caseId: string, system: string, wanted: number | undefined) => NumberedSample;

/** A set of whole numbers that takes no memory for the usual run 0, 1, 2 and so on. */
class TakenNumbers {
  #run = 0;
  readonly #beyond = new Set<number>();

  get size(): number {
    return this.#run + this.#beyond.size;
  }

  has(number: number): boolean {
    return number < this.#run || this.#beyond.has(number);
  }

  add(number: number): void {
    this.#beyond.add(number);
    while (this.#beyond.delete(this.#run)) this.#run++;
  }
}

/** Hands out sample numbers, never the same one twice for a case and system. */
export function sampleNumberer(): SampleNumberer {
  const groups = new Map<string, { taken: TakenNumbers; next: number }>();
  return (caseId, system, wanted) => {
    const key = JSON.stringify([caseId, system]);
    const group = groups.get(key) ?? { taken: new TakenNumbers(), next: 0 };
    groups.set(key, group);
    const { taken } = group;

    if (wanted !== undefined && !taken.has(wanted)) {
      taken.add(wanted);
      return { sample: wanted, duplicate: false };
    }
    group.next = Math.max(group.next, taken.size);
    while (taken.has(group.next)) group.next++;
    taken.add(group.next);
    return { sample: group.next, duplicate: taken.size > 1 };
  };
}
