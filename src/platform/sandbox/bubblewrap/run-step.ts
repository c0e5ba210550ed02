import { chmodSync, closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { throwIfCancelled } from '../../../lib/cancellation.js';
import { MachineError, messageOf, OUT_OF_SPACE } from '../../../lib/errors.js';
import { removeTreeNow } from '../../../lib/files.js';
import { once } from '../../../lib/memo.js';
import { temporaryFolder, withTemporaryFolder } from '../../host/cache.js';
import { lastLines } from '../../host/programs.js';
import { type Finished, type Launch, supervise } from '../../host/supervisor.js';
import { diskFull, freeBytes, refusesWrites } from '../disk.js';
import { PROJECT, SYSTEM_PATH } from '../environment.js';
import type { Limits } from '../limits.js';
import { openOutputPipes, withInheritedCovered } from '../pipes.js';
import type { Step, StepResult } from '../step.js';
import type { Features } from './features.js';
import { channel, START_WHEN_TRACKED, startHandshake, waitUntilEmpty } from './handshake.js';
import { entryArguments, isolationArguments, startScript } from './launch.js';
import type { ProjectMount } from './layers.js';
import { mountArguments } from './mounts.js';
import { STAGE, stageAttached, stageEdits } from './stage.js';
import { systemCallFilter } from './system-calls.js';
import { UsageMonitor } from './usage.js';

export interface BubblewrapStep extends Step {
  network: boolean;
}

const START_SECONDS = 300;

/** A sandbox whose command has been let run. From then on, a failure is the command's. */
interface Started {
  pid: number;
  monitor: UsageMonitor;
  /** A host path to the project as the step sees it. */
  projectView: string;
}

/** What the handshake has found out. */
interface StartState {
  started?: Started;
  problem?: string;
}

/** Throws MachineError unless the command really ran, on a disk with room. */
export function runInBubblewrap(features: Features, project: ProjectMount, step: BubblewrapStep): Promise<StepResult> {
  return withTemporaryFolder(async (stage) => {
    const args = [
      ...isolationArguments(features, step),
      ...mountArguments(step, features.sizesMounts ? step.limits.diskBytes : undefined),
      ...project.args,
      ...prepareStage(stage, step),
      ...entryArguments(features, step.limits),
    ];
    const state: StartState = {};
    try {
      const finished = await superviseBubblewrap(features, args, project, step, state);
      if (state.started) await waitUntilEmpty(state.started.pid);
      throwIfCancelled(step.signal);
      const started = requireStarted(state, finished);
      const result = readResult(finished, started.monitor);
      if (project.folder && ranOutOfDisk(result, started.monitor, project.folder, stage, step.limits)) throw diskFull();
      project.inspect?.(started.projectView);
      return result;
    } finally {
      await state.started?.monitor.close();
      // Only we have written there, and a few files cost less to remove here than through the thread pool.
      removeTreeNow(stage);
    }
  });
}

async function superviseBubblewrap(
  features: Features,
  args: readonly string[],
  project: ProjectMount,
  { limits, timeoutSeconds, signal }: Step,
  state: StartState,
): Promise<Finished> {
  const [stdout, stderr] = await openOutputPipes();
  const closeWriters = (): void => {
    stdout.closeWriter();
    stderr.closeWriter();
  };
  const filter = openSync(filterFile(), 'r');
  const attach: Launch['attach'] = (child, { tracked, stop, restartClock }) => {
    closeWriters();
    startHandshake(child, tracked, features, (pid) => {
      try {
        const monitor = new UsageMonitor({ pid, folder: project.folder }, limits, stop);
        state.started = { pid, monitor, projectView: monitor.hold(PROJECT) };
        restartClock(timeoutSeconds);
        return true;
      } catch (error) {
        state.problem = `its use of memory and disk cannot be watched (${messageOf(error)})`;
        return false;
      }
    });
    return [stdout.reader, stderr.reader, channel(child, 'collected'), channel(child, 'ready'), channel(child, 'info')];
  };
  try {
    return await supervise({
      program: '/bin/sh',
      args: ['-c', START_WHEN_TRACKED, 'sh', features.program, ...args],
      env: { PATH: SYSTEM_PATH },
      descriptors: withInheritedCovered([stdout.writer, stderr.writer, 'pipe', 'pipe', 'pipe', 'pipe', filter]),
      timeoutSeconds: START_SECONDS,
      outputBytes: limits.outputBytes,
      signal,
      attach,
    });
  } finally {
    closeWriters();
    closeSync(filter);
  }
}

function requireStarted({ started, problem }: StartState, { outputs, exceeded }: Finished): Started {
  if (started) return started;
  const [, stderr = ''] = outputs.map(String);
  const cause = problem ?? (lastLines(stderr) || exceeded || 'no message');
  if (OUT_OF_SPACE.test(cause)) throw diskFull();
  throw new MachineError('sandbox-failed', `the sandbox did not start: ${cause}`);
}

function readResult(finished: Finished, monitor: UsageMonitor): StepResult {
  const { status, seconds, wasPaused } = finished;
  if (status === null && !finished.exceeded)
    throw new MachineError('sandbox-failed', 'the sandbox was killed from outside');
  const [stdout = '', stderr = '', collected = ''] = finished.outputs.map(String);
  const exceeded = finished.exceeded ?? monitor.checkAfterEnd();
  if (exceeded) return { exceeded, status: null, stdout, stderr, collected, seconds, wasPaused };
  return { status, stdout, stderr, collected, seconds, wasPaused };
}

/** Whether the host's disk filled up, which is no fault of the step's. */
function ranOutOfDisk(
  result: StepResult,
  monitor: UsageMonitor,
  written: string,
  stage: string,
  limits: Limits,
): boolean {
  if (result.exceeded === 'disk-limit') return false;
  if (monitor.sawFullDisk) return true;
  // Another step may have freed its space by now, so on a tight disk this one's own complaint counts too.
  const complains = result.status !== 0 && !result.exceeded && OUT_OF_SPACE.test(result.stderr + result.stdout);
  return complains && (freeBytes(written) < limits.diskBytes || refusesWrites(stage));
}

/** Fills the folder that the sandbox starts from, and returns its mounts. */
function prepareStage(stage: string, step: Step): string[] {
  chmodSync(stage, 0o755);
  const { script, mounts } = stageEdits(step.edits, stage);
  stageAttached(step.attached ?? {}, stage);
  writeFileSync(join(stage, 'start'), startScript(script, step));
  chmodSync(join(stage, 'start'), 0o644);
  return ['--ro-bind', stage, STAGE, ...mounts];
}

const filterFile = once((): string => {
  const file = join(temporaryFolder(), 'filter');
  writeFileSync(file, systemCallFilter());
  return file;
});
