import { existsSync } from 'node:fs';
import { throwIfCancelled } from '../../../lib/cancellation.js';
import { MachineError, messageOf, OUT_OF_SPACE } from '../../../lib/errors.js';
import { isTemporary } from '../../host/cache.js';
import { lastLines } from '../../host/programs.js';
import { type Finished, Supervisor } from '../../host/supervisor.js';
import { diskFull, freeBytes, refusesWrites, scratchLost } from '../disk.js';
import { PROJECT } from '../environment.js';
import type { Limits } from '../limits.js';
import type { Step, StepResult } from '../step.js';
import type { Features } from './features.js';
import { waitUntilEmpty } from './handshake.js';
import { entryArguments, isolationArguments, startScript } from './launch.js';
import type { ProjectMount } from './layers.js';
import { mountArguments } from './mounts.js';
import { startSandbox } from './running-sandbox.js';
import { STAGE, stageAttached, stageEdits } from './stage.js';
import { withStageFolder } from './stage-folders.js';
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
  const { entries, mounts, script } = stageEdits(step.edits);
  stageAttached(step.attached ?? {}, entries);
  entries.set('start', { mode: 'file', content: Buffer.from(startScript(script, step)) });
  return withStageFolder(entries, async (stage) => {
    const args = [
      ...isolationArguments(features, step),
      ...mountArguments(step, features.sizesMounts ? step.limits.diskBytes : undefined),
      ...project.args,
      ...['--ro-bind', stage, STAGE],
      ...mounts,
      ...entryArguments(features, step.limits),
    ];
    const state: StartState = {};
    try {
      const finished = await superviseBubblewrap(features, args, project, step, state);
      if (state.started) await waitUntilEmpty(state.started.pid);
      throwIfCancelled(step.signal);
      requireScratchFolders(args);
      const started = requireStarted(state, finished);
      const result = readResult(finished, started.monitor);
      if (project.folder && ranOutOfDisk(result, started.monitor, project.folder, step.limits)) throw diskFull();
      project.inspect?.(started.projectView);
      return result;
    } finally {
      await state.started?.monitor.close();
    }
  });
}

async function superviseBubblewrap(
  features: Features,
  args: readonly string[],
  project: ProjectMount,
  step: Step,
  state: StartState,
): Promise<Finished> {
  const { limits, timeoutSeconds, signal, inSlot = (command) => command() } = step;
  const sandbox = await startSandbox(features, args, Boolean(step.collect));
  const rules = { timeoutSeconds: START_SECONDS, outputBytes: limits.outputBytes, signal };
  const supervisor = new Supervisor(sandbox, rules);

  const runCommand = async (pid: number): Promise<void> => {
    if (sandbox.hasEnded()) return;
    try {
      const monitor = new UsageMonitor({ pid, folder: project.folder }, limits, (why) => supervisor.stop(why));
      state.started = { pid, monitor, projectView: monitor.hold(PROJECT) };
      supervisor.restartClock(timeoutSeconds);
      sandbox.startCommand();
    } catch (error) {
      state.problem = `its use of memory and disk cannot be watched (${messageOf(error)})`;
      sandbox.kill();
    }
    await sandbox.ended;
  };
  void sandbox.ready.then((pid) => {
    if (pid === undefined) return undefined;
    supervisor.stopClock();
    return inSlot(() => runCommand(pid));
  });
  return supervisor.finished;
}

/** A mount outlives the removal of its folder, and a step may then have run on a tree without the patch. */
function requireScratchFolders(args: readonly string[]): void {
  const mounted = args.filter(isTemporary);
  if (!mounted.every((path) => existsSync(path))) throw scratchLost();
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
function ranOutOfDisk(result: StepResult, monitor: UsageMonitor, written: string, limits: Limits): boolean {
  if (result.exceeded === 'disk-limit') return false;
  if (monitor.sawFullDisk) return true;
  // Another step may have freed its space by now, so on a tight disk this one's own complaint counts too.
  const complains = result.status !== 0 && !result.exceeded && OUT_OF_SPACE.test(result.stderr + result.stdout);
  return complains && (freeBytes(written) < limits.diskBytes || refusesWrites());
}
