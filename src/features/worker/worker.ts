import pLimit from 'p-limit';
import { classifyFault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { requireLanguage } from '../../languages/index.js';
import { LANGUAGES } from '../../languages/language.js';
import { findToolchain } from '../../languages/toolchains.js';
import { InputError, MachineError } from '../../lib/errors.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { findProgram } from '../../platform/host/programs.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { findCondaClient } from '../../platform/toolchains/conda-client.js';
import { type Executor, localExecutor } from '../../runtime/executor/executor.js';
import { IMAGE_QUEUE, type WorkerAnswer, type WorkerJob } from '../../runtime/executor/jobs.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { type ExecutionOptions, resolveResources } from '../../runtime/executor/options.js';
import { FAILURES_PER_WITNESS } from '../../runtime/executor/witness-queue.js';
import { unpackCase } from '../../runtime/queue/case-archive.js';
import type { Envelope } from '../../runtime/queue/connection.js';
import { getBlob } from '../../store/blobs.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import type { AdvisoryAnswer, AdvisoryJob } from '../mine/index.js';

export interface WorkerOptions extends Pick<ExecutionOptions, 'store' | 'jobs' | 'limits' | 'onWarning'> {
  /** Only cases in these languages. The default is all whose toolchain this machine has or can install, and images. */
  languages?: readonly string[];
  /** After so many seconds of silence, this worker's jobs go to others. The default is 30. */
  leaseSeconds?: number;
  /** Ends the worker, once the jobs that it has begun are answered. */
  signal?: AbortSignal;
  /** Called with the kinds of case that it takes. */
  onReady?: (kinds: string[]) => void;
}

interface OpenRun {
  executor: Executor;
  cases: Map<string, Promise<Case>>;
}

interface WorkerContext {
  database: Database;
  /** Its limits are the most that a run may ask for. */
  sandbox: Sandbox;
  jobs: number;
  runs: Map<string, OpenRun>;
}

/** Each run checks its cases anew, so that a mended machine is noticed. */
const RUNS_KEPT = 8;

/**
 * Judges the candidates that `run` puts on a queue, and tries the advisories of `mine`. `limits` are the most that a run may ask for.
 *
 * @example
 * await worker('redis://queue.example:6379', { signal: AbortSignal.timeout(3_600_000) });
 */
export async function worker(queue: string, options: WorkerOptions = {}): Promise<void> {
  const { jobs, limits: caps } = resolveResources(options);
  const toolchains = await findServedToolchains(options.languages);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const sandbox = await openSandbox(caps, { store: database });
    const context: WorkerContext = { database, sandbox: sandbox.sharing(jobs), jobs, runs: new Map() };
    // One advisory takes minutes, so those that wait must not use up their deadline.
    const inTurn = pLimit(jobs);
    const answer = async (
      { job, ...envelope }: Envelope<WorkerJob | AdvisoryJob>,
      fetch: () => Promise<Buffer>,
    ): Promise<WorkerAnswer | AdvisoryAnswer> => {
      requireWithin(job.limits, caps);
      if (!('mine' in job)) return answerJob(context, { ...envelope, job }, fetch);
      const { answerAdvisoryJob } = await import('../mine/index.js');
      const record = await fetch();
      return inTurn(() => answerAdvisoryJob(job, record, { store: options.store, onWarning: options.onWarning }));
    };
    const { consume } = await import('../../runtime/queue/consumer.js');
    await consume<WorkerJob | AdvisoryJob, WorkerAnswer | AdvisoryAnswer>(queue, {
      toolchains,
      concurrency: { first: jobs + 1, most: jobs + FAILURES_PER_WITNESS },
      leaseSeconds: options.leaseSeconds ?? 30,
      signal: options.signal,
      onWarning: options.onWarning,
      onReady: () => options.onReady?.([...toolchains.keys()]),
      answer: (envelope, fetch) => answer(envelope, fetch).catch((error) => ({ fault: classifyFault(error) })),
    });
  } finally {
    database.close();
  }
}

async function answerJob(
  context: WorkerContext,
  { run, parcel: archiveHash, job }: Envelope<WorkerJob>,
  fetchArchive: () => Promise<Buffer>,
): Promise<WorkerAnswer> {
  const { executor, cases } = openRun(context, run, job);
  const spec = await remember(cases, archiveHash, () => unpackCase(archiveHash, fetchArchive)).catch(
    (error: unknown) => {
      cases.delete(archiveHash);
      throw error instanceof InputError ? new MachineError('case-cannot-travel', error.message) : error;
    },
  );
  if (!job.entry) return { controls: await executor.control(spec) };
  const graded = await executor.grade(spec, job.entry);
  const logs = Object.entries(graded.logs).map(([phase, hash]) => [phase, getBlob(context.database, hash)]);
  return { assayed: { ...graded, logs: Object.fromEntries(logs) } };
}

function openRun({ database, sandbox, jobs, runs }: WorkerContext, run: string, job: WorkerJob): OpenRun {
  const opened = remember(runs, run, () => ({
    executor: localExecutor(database, sandbox.limitedTo(job.limits), job.rules, jobs, job.use),
    cases: new Map(),
  }));
  for (const old of [...runs.keys()].slice(0, -RUNS_KEPT)) runs.delete(old);
  return opened;
}

async function findServedToolchains(wanted: readonly string[] | undefined): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const canInstall = (await findCondaClient()) !== undefined;
  for (const language of wanted?.map(requireLanguage) ?? LANGUAGES) {
    const toolchain = await findToolchain(language).catch((error) => {
      if (wanted && !canInstall) throw error;
    });
    // Without the host's tools it can still take the cases that pin theirs, and hands the others back.
    if (toolchain || canInstall) found.set(language, contentKey(toolchain?.versions ?? process.arch));
  }
  if (!wanted && ['skopeo', 'umoci'].every((tool) => findProgram(tool))) found.set(IMAGE_QUEUE, process.arch);
  return found;
}

/** Lower limits than the run's could blame a good patch, so the job is refused instead. */
function requireWithin(asked: Limits, caps: Limits): void {
  for (const name of Object.keys(caps) as (keyof Limits)[]) {
    const value = asked[name];
    if (Number.isSafeInteger(value) && value > 0 && value <= caps[name]) continue;
    throw new MachineError(
      'over-worker-limit',
      `the run asks for ${name} of ${value}, and a worker allows ${caps[name]}; give both the same --max flags`,
    );
  }
}
