/** Lets steps run side by side, or one of them alone. First come, first served. */
export class StepLock {
  #sharing = new Set<Promise<unknown>>();
  #lastAlone: Promise<unknown> = Promise.resolve();

  together<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#lastAlone.then(task);
    const settled: Promise<unknown> = Promise.allSettled([result]).then(() => this.#sharing.delete(settled));
    this.#sharing.add(settled);
    return result;
  }

  alone<T>(task: () => Promise<T>): Promise<T> {
    const result = Promise.all([this.#lastAlone, ...this.#sharing]).then(task);
    this.#lastAlone = Promise.allSettled([result]);
    return result;
  }
}
