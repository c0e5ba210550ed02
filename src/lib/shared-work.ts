import { throwIfCancelled, whileCancellable } from './cancellation.js';
import { remember } from './memo.js';

interface Running<T> {
  result: Promise<T>;
  controller: AbortController;
  callers: number;
}

/** Runs work once for all who ask for it while it runs, and cancels it when the last of them has gone. */
export class SharedWork<T> {
  readonly #running = new Map<string, Running<T>>();

  has(key: string): boolean {
    return this.#running.has(key);
  }

  /** `start` is called only if no work with this key is running. */
  join(key: string, start: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    throwIfCancelled(signal);
    const running = remember(this.#running, key, () => this.#start(key, start));
    running.callers++;
    return whileCancellable(running.result, signal, () => {
      running.callers--;
      if (running.callers > 0) return;
      // First, so that a later caller starts afresh.
      this.#forget(key, running.controller);
      running.controller.abort();
    });
  }

  #start(key: string, start: (signal: AbortSignal) => Promise<T>): Running<T> {
    const controller = new AbortController();
    const result = start(controller.signal).finally(() => this.#forget(key, controller));
    return { result, controller, callers: 0 };
  }

  #forget(key: string, controller: AbortController): void {
    if (this.#running.get(key)?.controller === controller) this.#running.delete(key);
  }
}
