import type { Redis } from 'ioredis';
import { remember } from '../../lib/memo.js';
import { KEYS, SILENCE_SECONDS, serverTime } from './connection.js';

export interface WaitOptions {
  /** How long to wait while no worker serves a queue, or the server is away. */
  waitSeconds: number;
  onWarning?: (message: string) => void;
}

interface Served {
  workers: { id: string; toolchain: string }[];
  /** Since when no worker has been within reach. */
  missedSince?: number;
}

/** What a submitter knows of the workers behind each queue. */
export class Presence {
  readonly #queues = new Map<string, Served>();

  constructor(
    private readonly client: Redis,
    private readonly options: WaitOptions,
  ) {}

  /** As last seen. The first call starts to watch the queue. */
  workers(queue: string): Served['workers'] {
    return remember(this.#queues, queue, () => {
      const served = { workers: [] };
      this.#readWorkers(queue, served).catch(() => undefined);
      return served;
    }).workers;
  }

  async refresh(): Promise<void> {
    for (const [queue, served] of this.#queues) await this.#readWorkers(queue, served);
  }

  /** Asks nothing of the server, which may be away. */
  isGivenUp(queue: string): boolean {
    const served = this.#queues.get(queue);
    if (served && this.client.status !== 'ready') served.missedSince ??= Date.now();
    return Date.now() - (served?.missedSince ?? Infinity) >= 1000 * this.options.waitSeconds;
  }

  async #readWorkers(queue: string, served: Served): Promise<void> {
    const since = (await serverTime(this.client)) - SILENCE_SECONDS;
    const announced = await this.client.zrangebyscore(KEYS.workers(queue), since, '+inf');
    served.workers = announced.map((text) => text.split(' ')).map(([id = '', toolchain = '']) => ({ id, toolchain }));
    if (served.workers.length > 0) served.missedSince = undefined;
    else if (served.missedSince === undefined) {
      served.missedSince = Date.now();
      this.options.onWarning?.(`no worker takes ${queue} cases; waiting up to ${this.options.waitSeconds} s for one`);
    }
  }
}
