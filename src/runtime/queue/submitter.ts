import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { cancelledError, whileCancellable } from '../../lib/cancellation.js';
import { MachineError, messageOf } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import type { CaseArchive } from './case-archive.js';
import { connect, type Envelope, KEPT_SECONDS, KEYS, PREFIX, type QueueReply, SILENCE_SECONDS } from './connection.js';
import { Presence, type WaitOptions } from './presence.js';

interface Pending<Job, Answer> {
  queue: string;
  caseArchive: CaseArchive;
  envelope: Envelope<Job>;
  sentAt: number;
  losses: number;
  resolve(reply: QueueReply<Answer>): void;
  reject(error: unknown): void;
}

const RECOVERY_MILLISECONDS = 2000;
/** A job that takes its workers down must not go round for ever. */
const MAX_LOSSES = 10;
const MAX_WORKERS_TRIED = 5;
const REPLIES_AT_ONCE = 500;

/** Hands jobs to workers. The server may lose any of them, so each stays here until its reply has come. */
export class Submitter<Job, Answer> {
  readonly #run = randomUUID();
  readonly #pending = new Map<string, Pending<Job, Answer>>();
  readonly #queues = new Map<string, Queue<Envelope<Job>>>();
  readonly #uploads = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();
  #sent = 0;
  readonly presence: Presence;

  private constructor(
    private readonly client: Redis,
    private readonly listener: Redis,
    private readonly options: WaitOptions,
  ) {
    this.presence = new Presence(client, options);
  }

  static async open<Job, Answer>(address: string, options: WaitOptions): Promise<Submitter<Job, Answer>> {
    const client = await connect(address, options.onWarning);
    const submitter = new Submitter<Job, Answer>(client, await connect(address), options);
    await submitter.#sendHeartbeat();
    submitter.#repeat(() => submitter.#collectReplies(), 0);
    submitter.#repeat(() => submitter.#recoverLostJobs(), RECOVERY_MILLISECONDS);
    submitter.#repeat(async () => submitter.#giveUpOnUnserved(), RECOVERY_MILLISECONDS / 4);
    return submitter;
  }

  /**
   * An answer that `isFault` may be one machine's doing, so the job goes on to workers that have not tried it.
   * Throws MachineError when no worker answers. `signal` takes the job back, but does not stop a worker that has begun it.
   */
  async submit(
    queue: string,
    caseArchive: CaseArchive,
    job: Job,
    isFault: (answer: Answer) => boolean,
    signal?: AbortSignal,
  ): Promise<{ answer: Answer; toolchain: string }> {
    const avoid: string[] = [];
    let last: { answer: Answer; toolchain: string } | undefined;
    while (true) {
      const isAnyLeft = this.presence.workers(queue).some(({ id }) => !avoid.includes(id));
      const mayTryAnother = isAnyLeft && avoid.length < MAX_WORKERS_TRIED;
      if (last && !(isFault(last.answer) && mayTryAnother)) return last;
      const envelope = { run: this.#run, parcel: caseArchive.hash, job, avoid };
      const id = `${this.#run}-${this.#sent++}`;
      const reply = this.#ask(id, queue, caseArchive, envelope);
      const takeBack = (): void => this.#fail(id, cancelledError());
      const { answer, toolchain, worker } = await whileCancellable(reply, signal, takeBack);
      if (answer === undefined) continue;
      last = { answer, toolchain };
      avoid.push(worker);
    }
  }

  #ask(id: string, queue: string, caseArchive: CaseArchive, envelope: Envelope<Job>): Promise<QueueReply<Answer>> {
    if (this.presence.isGivenUp(queue)) return Promise.reject(this.#noWorker(queue));
    return new Promise((resolve, reject) => {
      const pending = { queue, caseArchive, envelope, sentAt: Infinity, losses: 0, resolve, reject };
      this.#pending.set(id, pending);
      this.#send(id, pending).catch((error) =>
        this.#fail(id, new MachineError('queue-failed', `the queue refused a job: ${messageOf(error)}`)),
      );
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const id of this.#pending.keys()) this.#fail(id, new MachineError('interrupted', 'the run ended'));
    if (this.client.status === 'ready')
      await this.client.del(KEYS.run(this.#run), KEYS.replies(this.#run)).catch(() => 0);
    this.listener.disconnect();
    this.client.disconnect();
  }

  async #send(id: string, pending: Pending<Job, Answer>): Promise<void> {
    const { queue, caseArchive, envelope } = pending;
    await this.#uploadOnce(caseArchive);
    const settings = { jobId: id, removeOnComplete: true, removeOnFail: true };
    await this.#queue(queue).add('job', envelope, settings);
    pending.sentAt = Date.now();
  }

  #uploadOnce(caseArchive: CaseArchive): Promise<void> {
    return remember(this.#uploads, caseArchive.hash, () => this.#upload(caseArchive));
  }

  async #upload({ hash, archive }: CaseArchive): Promise<void> {
    if ((await this.client.expire(KEYS.caseArchive(hash), KEPT_SECONDS)) === 0)
      await this.client.set(KEYS.caseArchive(hash), archive, 'EX', KEPT_SECONDS);
  }

  #queue(name: string): Queue<Envelope<Job>> {
    const settings = { connection: this.client, prefix: PREFIX, streams: { events: { maxLen: 100 } } };
    // The connection reports its own errors.
    return remember(this.#queues, name, () => new Queue<Envelope<Job>>(name, settings).on('error', () => undefined));
  }

  async #collectReplies(): Promise<void> {
    const key = KEYS.replies(this.#run);
    const first = await this.listener.blpop(key, 1);
    if (!first) return;
    const others = (await this.listener.lpop(key, REPLIES_AT_ONCE)) ?? [];
    for (const text of [first[1], ...others]) {
      const reply: QueueReply<Answer> = JSON.parse(text);
      // A job that was delivered twice is answered twice, and counted once.
      this.#pending.get(reply.id)?.resolve(reply);
      this.#pending.delete(reply.id);
    }
  }

  /** Puts back what a restarted server has forgotten. */
  async #recoverLostJobs(): Promise<void> {
    await this.#sendHeartbeat();
    await this.presence.refresh();
    this.#uploads.clear();
    const overdue = [...this.#pending].filter(([, { sentAt }]) => Date.now() - sentAt > RECOVERY_MILLISECONDS);
    await Promise.all(overdue.map(([id, pending]) => this.#resendIfLost(id, pending)));
  }

  async #resendIfLost(id: string, pending: Pending<Job, Answer>): Promise<void> {
    await this.#uploadOnce(pending.caseArchive);
    const isOnServer = (await this.client.exists(this.#queue(pending.queue).toKey(id))) > 0;
    if (isOnServer) return;
    // Its reply may be among those that have not been read yet.
    const hasUnreadReplies = (await this.client.llen(KEYS.replies(this.#run))) > 0;
    if (hasUnreadReplies || !this.#pending.has(id)) return;
    pending.losses++;
    if (pending.losses <= MAX_LOSSES) return this.#send(id, pending);
    this.#fail(id, new MachineError('worker-lost', `workers took this job ${MAX_LOSSES} times, and none answered`));
  }

  /** Apart from the recovery of lost jobs, which waits while the server is away. */
  #giveUpOnUnserved(): void {
    for (const [id, { queue }] of this.#pending)
      if (this.presence.isGivenUp(queue)) this.#fail(id, this.#noWorker(queue));
  }

  #noWorker(queue: string): MachineError {
    const problem = `no worker for ${queue} cases could be reached for ${this.options.waitSeconds} s`;
    return new MachineError('no-worker', `${problem}; start one with \`patchassay worker\``);
  }

  async #sendHeartbeat(): Promise<void> {
    await this.client.set(KEYS.run(this.#run), '', 'EX', SILENCE_SECONDS);
  }

  #fail(id: string, error: MachineError): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    pending.reject(error);
    // A job that nobody takes would stay on the server for ever.
    this.#queue(pending.queue)
      .remove(id)
      .catch(() => undefined);
  }

  /** Until `close`. What fails, as on a server that is still loading, is tried again. */
  #repeat(work: () => Promise<void>, pauseMilliseconds: number): void {
    const { signal } = this.#closing;
    const pause = (milliseconds: number): Promise<unknown> =>
      sleep(milliseconds, undefined, { signal }).catch(() => undefined);
    void (async (): Promise<void> => {
      while (!signal.aborted) {
        await work().catch(() => pause(RECOVERY_MILLISECONDS));
        if (pauseMilliseconds > 0) await pause(pauseMilliseconds);
      }
    })();
  }
}
