import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import {
  connect,
  type Envelope,
  KEPT_SECONDS,
  KEYS,
  PREFIX,
  type QueueReply,
  SILENCE_SECONDS,
  serverTime,
} from './connection.js';

export interface ConsumerOptions<Job, Answer> {
  /** The queues to serve, each with the name of this machine's toolchain for it. */
  toolchains: ReadonlyMap<string, string>;
  /** How many jobs it takes at once. It gets from the first to the second by one for each job that it answers. */
  concurrency: { first: number; most: number };
  /** A job goes to another worker when this one has been silent for so long. */
  leaseSeconds: number;
  /** If it throws, the submitter sends the job again. */
  answer(envelope: Envelope<Job>, fetchArchive: () => Promise<Buffer>): Promise<Answer>;
  signal?: AbortSignal;
  onReady?: () => void;
  onWarning?: (message: string) => void;
}

const ANNOUNCE_MILLISECONDS = 5000;
/** A job that is handed back at once would come here again before any other worker is free. */
const DECLINE_MILLISECONDS = 500;

/** Answers jobs until the signal aborts, and then finishes those that it has begun. */
export async function consume<Job, Answer>(address: string, options: ConsumerOptions<Job, Answer>): Promise<void> {
  const { toolchains, concurrency, leaseSeconds, signal } = options;
  const client = await connect(address, options.onWarning);
  const self = randomUUID();
  const entries = [...toolchains].map(([queue, toolchain]) => [KEYS.workers(queue), `${self} ${toolchain}`] as const);
  const announce = async (): Promise<void> => {
    const now = await serverTime(client);
    await Promise.all(
      entries.flatMap(([key, entry]) => [
        client.zadd(key, now, entry),
        client.zremrangebyscore(key, 0, now - SILENCE_SECONDS),
      ]),
    );
  };
  const handle = async (id: string, toolchain: string, envelope: Envelope<Job>): Promise<void> => {
    if ((await client.exists(KEYS.run(envelope.run))) === 0) return;
    const fetchArchive = async (): Promise<Buffer> => {
      const archive = await client.getBuffer(KEYS.caseArchive(envelope.parcel));
      if (!archive) throw new Error('the server has lost the case');
      return archive;
    };
    const answer = await (envelope.avoid.includes(self)
      ? sleep(DECLINE_MILLISECONDS, undefined)
      : options.answer(envelope, fetchArchive));
    const key: string = KEYS.replies(envelope.run);
    const reply: QueueReply<Answer> = { id, worker: self, toolchain, answer };
    await client.multi().rpush(key, JSON.stringify(reply)).expire(key, KEPT_SECONDS).exec();
  };
  const lease = { lockDuration: 1000 * leaseSeconds, stalledInterval: 1000 * leaseSeconds };
  const workers = [...toolchains].map(([queue, toolchain]) =>
    new Worker<Envelope<Job>>(queue, ({ id = '', data }) => handle(id, toolchain, data), {
      connection: client,
      prefix: PREFIX,
      concurrency: concurrency.first,
      ...lease,
    })
      // The connection reports its own errors, and a lost lock only means that the job runs twice.
      .on('error', () => undefined)
      .on('failed', (_job, { message }) => options.onWarning?.(`a job goes back to its submitter: ${message}`)),
  );
  // Slowly, or the first worker to hear of a short run would take all of it.
  for (const worker of workers) {
    worker.on('completed', () => {
      worker.concurrency = Math.min(worker.concurrency + 1, concurrency.most);
    });
  }
  const announceAgain = (): void => {
    if (client.status === 'ready') announce().catch(() => undefined);
  };
  const timer = setInterval(announceAgain, ANNOUNCE_MILLISECONDS);
  client.on('ready', announceAgain);
  try {
    await announce();
    options.onReady?.();
    if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener('abort', resolve));
  } finally {
    clearInterval(timer);
    await Promise.all(workers.map((worker) => worker.close(client.status !== 'ready')));
    if (client.status === 'ready') await Promise.allSettled(entries.map(([key, entry]) => client.zrem(key, entry)));
    client.disconnect();
  }
}
