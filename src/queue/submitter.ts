import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Parcel } from '../cases/parcel.js';
import { MachineError, messageOf } from '../support/errors.js';
import { remember } from '../support/memo.js';
import {
  connect,
  type Envelope,
  KEPT_SECONDS,
  KEYS,
  PREFIX,
  type Reply,
  SILENCE_SECONDS,
  serverTime,
} from './connection.js';

export interface SubmitterOptions {
  /** How long to wait while no worker serves a queue, or the server is away. */
  patienceSeconds: number;
  onWarning?: (message: string) => void;
}

interface Pending<Job, Answer> {
  queue: string;
  parcel: Parcel;
  job: Job;
  sentAt: number;
  losses: number;
  resolve(reply: Reply<Answer>): void;
  reject(error: unknown): void;
}

const PATROL_MILLISECONDS = 2000;
/** A job that takes its workers down must not go round for ever. */
const MAX_LOSSES = 10;
const REPLIES_AT_ONCE = 500;

/** Hands jobs to workers. The server may lose any of them, so each stays here until its reply has come. */
export class Submitter<Job, Answer> {
  readonly #run = randomUUID();
  readonly #pending = new Map<string, Pending<Job, Answer>>();
  readonly #queues = new Map<string, Queue<Envelope<Job>>>();
  readonly #uploads = new Map<string, Promise<void>>();
  readonly #served = new Map<string, { toolchains: Promise<string[]>; lastAt: number; hasWarned?: boolean }>();
  readonly #closing = new AbortController();
  #sent = 0;

  private constructor(
    private readonly client: Redis,
    private readonly listener: Redis,
    private readonly options: SubmitterOptions,
  ) {}

  static async open<Job, Answer>(address: string, options: SubmitterOptions): Promise<Submitter<Job, Answer>> {
    const client = await connect(address, options.onWarning);
    const submitter = new Submitter<Job, Answer>(client, await connect(address), options);
    await submitter.#showLife();
    submitter.#repeat(() => submitter.#collect(), 0);
    submitter.#repeat(() => submitter.#patrol(), PATROL_MILLISECONDS);
    submitter.#repeat(async () => submitter.#giveUpOnUnserved(), PATROL_MILLISECONDS / 4);
    return submitter;
  }

  /** Those of the workers that serve this queue now. */
  toolchains(queue: string): Promise<string[]> {
    return remember(this.#served, queue, () => ({ toolchains: this.#askForToolchains(queue), lastAt: Date.now() }))
      .toolchains;
  }

  /** Throws MachineError when no worker answers. */
  submit(queue: string, parcel: Parcel, job: Job): Promise<Reply<Answer>> {
    void this.toolchains(queue);
    return new Promise((resolve, reject) => {
      const [id, pending] = [
        `${this.#run}-${this.#sent++}`,
        { queue, parcel, job, sentAt: Infinity, losses: 0, resolve, reject },
      ];
      this.#pending.set(id, pending);
      this.#send(id, pending).catch((error) =>
        this.#fail(id, 'queue-failed', `the queue refused a job: ${messageOf(error)}`),
      );
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const id of this.#pending.keys()) this.#fail(id, 'interrupted', 'the run ended');
    if (this.client.status === 'ready')
      await this.client.del(KEYS.run(this.#run), KEYS.replies(this.#run)).catch(() => 0);
    this.listener.disconnect();
    this.client.disconnect();
  }

  async #send(id: string, pending: Pending<Job, Answer>): Promise<void> {
    const { queue, parcel, job } = pending;
    await remember(this.#uploads, parcel.hash, () => this.#upload(parcel));
    const settings = { jobId: id, removeOnComplete: true, removeOnFail: true };
    await this.#queue(queue).add('job', { run: this.#run, parcel: parcel.hash, job }, settings);
    pending.sentAt = Date.now();
  }

  async #upload({ hash, archive }: Parcel): Promise<void> {
    if ((await this.client.expire(KEYS.parcel(hash), KEPT_SECONDS)) === 0)
      await this.client.set(KEYS.parcel(hash), archive, 'EX', KEPT_SECONDS);
  }

  #queue(name: string): Queue<Envelope<Job>> {
    const settings = { connection: this.client, prefix: PREFIX, streams: { events: { maxLen: 100 } } };
    // The connection reports its own errors.
    return remember(this.#queues, name, () => new Queue<Envelope<Job>>(name, settings).on('error', () => undefined));
  }

  async #collect(): Promise<void> {
    const key = KEYS.replies(this.#run);
    const first = await this.listener.blpop(key, 1);
    for (const text of first ? [first[1], ...((await this.listener.lpop(key, REPLIES_AT_ONCE)) ?? [])] : []) {
      const reply: Reply<Answer> = JSON.parse(text);
      // A job that was delivered twice is answered twice, and counted once.
      this.#pending.get(reply.id)?.resolve(reply);
      this.#pending.delete(reply.id);
    }
  }

  /** Puts back what a restarted server has forgotten. */
  async #patrol(): Promise<void> {
    await this.#showLife();
    for (const [queue, served] of this.#served) {
      const toolchains = await this.#askForToolchains(queue);
      Object.assign(
        served,
        { toolchains: Promise.resolve(toolchains) },
        toolchains.length > 0 && { lastAt: Date.now() },
      );
      if (toolchains.length > 0 || served.hasWarned) continue;
      served.hasWarned = true;
      this.options.onWarning?.(
        `no worker takes ${queue} cases yet; waiting up to ${this.options.patienceSeconds} s for one`,
      );
    }
    this.#uploads.clear();
    const overdue = [...this.#pending].filter(([, { sentAt }]) => Date.now() - sentAt > PATROL_MILLISECONDS);
    await Promise.all(
      overdue.map(async ([id, pending]) => {
        await remember(this.#uploads, pending.parcel.hash, () => this.#upload(pending.parcel));
        const isLost = (await this.client.exists(this.#queue(pending.queue).toKey(id))) === 0;
        if (!isLost || (await this.client.llen(KEYS.replies(this.#run))) > 0 || !this.#pending.has(id)) return;
        if (++pending.losses > MAX_LOSSES)
          this.#fail(id, 'worker-lost', `workers took this job ${MAX_LOSSES} times, and none answered`);
        else await this.#send(id, pending);
      }),
    );
  }

  /** Apart from the patrol, which waits while the server is away. */
  #giveUpOnUnserved(): void {
    const { patienceSeconds } = this.options;
    for (const [id, { queue }] of this.#pending)
      if (Date.now() - (this.#served.get(queue)?.lastAt ?? Infinity) > 1000 * patienceSeconds + PATROL_MILLISECONDS)
        this.#fail(
          id,
          'no-worker',
          `no worker for ${queue} cases could be reached for ${patienceSeconds} s; start one with \`patchassay worker\``,
        );
  }

  /** Empty while the server is away. */
  async #askForToolchains(queue: string): Promise<string[]> {
    if (this.client.status !== 'ready') return [];
    return this.client
      .zrangebyscore(KEYS.toolchains(queue), (await serverTime(this.client)) - SILENCE_SECONDS, '+inf')
      .catch(() => []);
  }

  async #showLife(): Promise<void> {
    await this.client.set(KEYS.run(this.#run), '', 'EX', SILENCE_SECONDS);
  }

  #fail(id: string, reason: string, message: string): void {
    this.#pending.get(id)?.reject(new MachineError(reason, message));
    this.#pending.delete(id);
  }

  /** Until `close`. What fails, as on a server that is still loading, is tried again. */
  #repeat(work: () => Promise<void>, pauseMilliseconds: number): void {
    const { signal } = this.#closing;
    const pause = (milliseconds: number): Promise<unknown> =>
      sleep(milliseconds, undefined, { signal }).catch(() => undefined);
    void (async (): Promise<void> => {
      while (!signal.aborted) {
        await work().catch(() => pause(PATROL_MILLISECONDS));
        if (pauseMilliseconds > 0) await pause(pauseMilliseconds);
      }
    })();
  }
}
