import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type FailedStep, runWitness } from '../../engine/phases/witness.js';
import type { Fault } from '../../engine/verdict/faults.js';
import { distinct } from '../../lib/groups.js';

/** So many failures of one case may wait for one witness. That keeps witnesses a small share of a run. */
export const FAILURES_PER_WITNESS = 24;

/** Time for a case's next candidate to be handed over, before the waiting ones stop counting on it. */
const LINGER_MILLISECONDS = 50;

/** On demand, a failure waits at most this long, or this many times the last witness's time if that is longer. */
const LONGEST_WAIT = { milliseconds: 1000, witnesses: 4 };

interface Waiting {
  steps: readonly FailedStep[];
  answer(faults: Promise<Map<FailedStep, Fault>>): void;
}

/** Holds back the failures on one case while more may follow, and then has one run of the reference fix serve them all. */
export class WitnessQueue {
  #waiting: Waiting[] = [];
  #underWay = 0;
  #timer: NodeJS.Timeout | undefined;
  #overdue: NodeJS.Timeout | undefined;
  #lastMilliseconds = 0;

  /** With `isOnDemand`, candidates may never stop coming, so a failure's wait has a limit. */
  constructor(
    private readonly validated: ValidatedCase,
    private readonly isOnDemand = false,
  ) {}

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
      if (this.isOnDemand) this.#limitWait();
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

  #limitWait(): void {
    const milliseconds = Math.max(LONGEST_WAIT.milliseconds, LONGEST_WAIT.witnesses * this.#lastMilliseconds);
    this.#overdue ??= setTimeout(() => this.#start(), milliseconds);
  }

  #start(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#overdue);
    this.#overdue = undefined;
    const started = performance.now();
    const served = this.#waiting.splice(0);
    const faults = runWitness(this.validated, distinct(served.flatMap(({ steps }) => steps))).finally(() => {
      this.#lastMilliseconds = performance.now() - started;
    });
    for (const { answer } of served) answer(faults);
  }
}
