import { RequestError } from './request-error.js';

/** Keeps a queue of large requests from filling the memory. */
const MAX_BYTES = 256 * 1024 * 1024;

/** Counts the predictions that have been accepted and not answered, and refuses those past the limits. */
export class Backlog {
  #length = 0;
  #bytes = 0;
  #isClosed = false;
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(private readonly maxLength: number) {}

  get length(): number {
    return this.#length;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** A request is accepted whole or not at all. */
  async accept<T>(size: { predictions: number; bytes: number }, work: () => Promise<T>): Promise<T> {
    this.#requireRoom(size.predictions, size.bytes);
    const result = work();
    this.#length += size.predictions;
    this.#bytes += size.bytes;
    this.#underWay.add(result);
    try {
      return await result;
    } finally {
      this.#length -= size.predictions;
      this.#bytes -= size.bytes;
      this.#underWay.delete(result);
    }
  }

  /** Accepts nothing more, and resolves when all that was accepted has its answer. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
  }

  #requireRoom(predictions: number, bytes: number): void {
    if (this.#isClosed) throw new RequestError(503, 'the server is stopping');
    if (this.#length + predictions > this.maxLength) {
      throw new RequestError(429, `the queue holds ${this.#length} of at most ${this.maxLength} predictions`);
    }
    if (this.#bytes + bytes > MAX_BYTES) {
      throw new RequestError(429, `the queue may hold at most ${MAX_BYTES / 1024 / 1024} MiB of requests`);
    }
  }
}
