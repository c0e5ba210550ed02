import { Redis } from 'ioredis';
import semver from 'semver';
import { GRADER_VERSION } from '../../engine/verdict/evidence.js';
import { InputError, MachineError, messageOf } from '../../lib/errors.js';
import { VERSION } from '../../lib/installation.js';

/** Versions share a server without meeting, since their verdicts could differ. */
export const PREFIX = `patchassay:${VERSION}:${GRADER_VERSION}`;

export const KEYS = {
  /** A sorted set of `WORKER TOOLCHAIN` for one queue, by when each was last announced. */
  workers: (queue: string): string => `${PREFIX}:workers:${queue}`,
  caseArchive: (hash: string): string => `${PREFIX}:parcel:${hash}`,
  /** Exists while the run's submitter lives. */
  run: (run: string): string => `${PREFIX}:run:${run}`,
  replies: (run: string): string => `${PREFIX}:replies:${run}`,
};

/** A submitter or a worker that is silent for this long is taken to be gone. */
export const SILENCE_SECONDS = 60;
export const KEPT_SECONDS = 3600;

const MINIMUM_REDIS = '6.2';

export interface Envelope<Job> {
  run: string;
  /** The hash of the case archive that the job needs. */
  parcel: string;
  job: Job;
  /** The workers that have tried it, and could not judge it. */
  avoid: string[];
}

export interface QueueReply<Answer> {
  id: string;
  worker: string;
  toolchain: string;
  /** Absent when the job came to a worker that it was to avoid. */
  answer?: Answer;
}

/** Fails at once if the server cannot be used. After that it reconnects for ever, and commands wait. */
export async function connect(address: string, warn?: (message: string) => void): Promise<Redis> {
  const url = parseQueueAddress(address);
  let wasReady = false;
  let problem = '';
  const client = new Redis(url.href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => (wasReady ? Math.min(100 * attempt, 2000) : null),
  });
  client.on('error', (error) => {
    if (wasReady && problem === '') warn?.(`lost the queue at ${url.host} (${messageOf(error)}); trying again`);
    problem ||= messageOf(error);
  });
  client.on('ready', () => {
    problem = '';
  });
  try {
    await client.connect();
    requireSupportedServer(await client.info('server'));
  } catch (error) {
    client.disconnect();
    throw unreachable(url.host, problem || messageOf(error));
  }
  wasReady = true;
  return client;
}

/** An older server would fail only later, in the middle of a run. Valkey states the Redis version that it matches. */
function requireSupportedServer(info: string): void {
  const fields = new Map(info.split('\r\n').map((line) => line.split(':', 2) as [string, string]));
  const version = semver.coerce(fields.get('redis_version'));
  if (version && !semver.satisfies(version, `>=${MINIMUM_REDIS}`))
    throw new Error(`it is Redis ${version}, and patchassay needs ${MINIMUM_REDIS} or newer`);
}

function parseQueueAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^rediss?:$/.test(url.protocol) || !url.hostname)
    throw new InputError('--queue must look like redis://host:6379, or rediss://host:6379 for TLS');
  const password = process.env.PATCHASSAY_QUEUE_PASSWORD;
  if (password && !url.password) url.password = encodeURIComponent(password);
  return url;
}

function unreachable(host: string, cause: string): MachineError {
  const sentences = [`cannot use the queue at ${host}: ${cause.replace(/\.?$/, '.')}`];
  if (/NOAUTH|WRONGPASS/.test(cause)) sentences.push('Put the password in PATCHASSAY_QUEUE_PASSWORD.');
  else if (/certificate/.test(cause)) sentences.push("For a private authority's certificate, set NODE_EXTRA_CA_CERTS.");
  return new MachineError('queue-unreachable', sentences.join(' '));
}

/** The server's own clock, in seconds, so that the machines' clocks need not agree. */
export async function serverTime(client: Redis): Promise<number> {
  return Number((await client.time())[0]);
}
