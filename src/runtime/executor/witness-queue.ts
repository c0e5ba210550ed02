import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type FailedStep, runWitness } from '../../engine/phases/witness.js';
import type { Fault } from '../../engine/verdict/faults.js';
import { distinct } from '../../lib/groups.js';

/** So many failures of one case may wait for one witness. That keeps witnesses a small share of a run. */
export const FAILURES_PER_WITNESS = 24;

/** Time for a case's next candidate to be handed over, before the waiting ones stop counting on it. */
const LINGER_MILLISECONDS = 50;

interface Waiting {
  steps: readonly FailedStep[];
  answer(faults: Promise<Map<FailedStep, Fault>>): void;
}

/** Holds back the failures on one case while more may follow, and then has one run of the reference fix serve them all. */
export class WitnessQueue {
  #waiting: Waiting[] = [];
  #underWay = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly validated: ValidatedCase) {}

  /** No witness starts while such work is under way, unless many failures wait. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#underWay++;
    clearTimeout(this.#timer);
    try {
      return await work();
    } finally {
      this.#underWay--;
      this.#schedule();
    }
  }

  /** Undefined when the reference fix passes these steps, in a run that starts after this call. */
  async findFault(steps: readonly FailedStep[]): Promise<Fault | undefined> {
    if (steps.length === 0) return undefined;
    const faults = await new Promise<Map<FailedStep, Fault>>((answer) => {
      this.#waiting.push({ steps, answer });
      this.#schedule();
    });
    return steps.map((step) => faults.get(step)).find((fault) => fault !== undefined);
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#waiting.length >= FAILURES_PER_WITNESS) this.#start();
    else if (this.#waiting.length > 0 && this.#underWay === 0) {
      this.#timer = setTimeout(() => this.#start(), LINGER_MILLISECONDS);
    }
  }

  #start(): void {
    const served = this.#waiting.splice(0);
    const faults = runWitness(this.validated, distinct(served.flatMap(({ steps }) => steps)));
    for (const { answer } of served) answer(faults);
  }
}
