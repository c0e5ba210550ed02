import { chmodSync, closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError, messageOf, OUT_OF_SPACE } from '../../../lib/errors.js';
import { once } from '../../../lib/memo.js';
import { temporaryFolder, withTemporaryFolder } from '../../host/cache.js';
import { lastLines } from '../../host/programs.js';
import { supervise } from '../../host/supervisor.js';
import { diskFull, freeBytes, refusesWrites } from '../disk.js';
import { PROJECT, SYSTEM_PATH } from '../environment.js';
import { openOutputPipes, withInheritedCovered } from '../pipes.js';
import type { Step, StepResult } from '../step.js';
import type { Features } from './features.js';
import { channel, startHandshake, untilEmpty } from './handshake.js';
import { entry, isolation, startScript } from './launch.js';
import type { ProjectMount } from './layers.js';
import { MEMORY_MOUNTS, mountArguments } from './mounts.js';
import { STAGE, stageEdits } from './stage.js';
import { systemCallFilter } from './system-calls.js';
import { UsageMonitor } from './usage.js';

export interface BubblewrapStep extends Step {
  network: boolean;
}

const START_SECONDS = 300;

/** Throws MachineError unless the command really ran, on a disk with room. */
export function runInBubblewrap(features: Features, project: ProjectMount, step: BubblewrapStep): Promise<StepResult> {
  const { limits } = step;
  return withTemporaryFolder(async (folder) => {
    const mounts = mountArguments(step, features.sizesMounts ? limits.diskBytes : undefined);
    const args = [
      ...isolation(features, step),
      ...mounts,
      ...project.args,
      ...prepareStage(folder, step),
      ...entry(features, limits),
    ];
    const memoryMounts = [...MEMORY_MOUNTS, ...(project.folder ? [] : [PROJECT])];
    const pipes = await openOutputPipes();
    const filter = openSync(filterFile(), 'r');
    // Once it is `started`, a failure is the command's.
    const state: { started?: { pid: number; view: string }; monitor?: UsageMonitor; problem?: string } = {};
    try {
      const { outputs, ...finished } = await supervise({
        program: features.program,
        args,
        env: { PATH: SYSTEM_PATH },
        descriptors: withInheritedCovered([pipes[0].writer, pipes[1].writer, 'pipe', 'pipe', 'pipe', 'pipe', filter]),
        timeoutSeconds: START_SECONDS,
        outputBytes: limits.outputBytes,
        attach: (child, stop, restartClock) => {
          for (const pipe of pipes) pipe.closeWriter();
          startHandshake(child, features, (pid) => {
            try {
              state.monitor = new UsageMonitor({ pid, memoryMounts, folder: project.folder }, limits, stop);
              state.started = { pid, view: state.monitor.hold(PROJECT) };
              restartClock(step.timeoutSeconds);
            } catch (error) {
              state.problem = `its use of memory and disk cannot be watched (${messageOf(error)})`;
            }
            return state.started !== undefined;
          });
          const channels = (['collected', 'ready', 'info'] as const).map((name) => channel(child, name));
          return [pipes[0].reader, pipes[1].reader, ...channels];
        },
      });
      const [stdout = '', stderr = '', collected = ''] = outputs.map(String);
      const { started, monitor, problem } = state;
      if (!started || !monitor) throw failedStart(problem ?? (lastLines(stderr) || finished.exceeded || 'no message'));
      await untilEmpty(started.pid);
      if (finished.status === null && !finished.exceeded) {
        throw new MachineError('sandbox-failed', 'the sandbox was killed from outside');
      }
      const exceeded = finished.exceeded ?? monitor.lastLook();
      if (project.folder && exceeded !== 'disk-limit') {
        // A neighbour may have freed its space by now, so on a tight disk the step's own complaint counts too.
        const complains = finished.status !== 0 && !exceeded && OUT_OF_SPACE.test(stderr + stdout);
        const isTight = complains && (freeBytes(project.folder) < limits.diskBytes || refusesWrites(folder));
        if (monitor.sawFullDisk || isTight) throw diskFull();
      }
      project.inspect?.(started.view);
      const status = exceeded ? null : finished.status;
      return { ...(exceeded && { exceeded }), status, stdout, stderr, collected, seconds: finished.seconds };
    } finally {
      for (const pipe of pipes) pipe.closeWriter();
      closeSync(filter);
      await state.monitor?.close();
    }
  });
}

/** Fills the folder that the sandbox starts from, and returns its mounts. */
function prepareStage(stage: string, step: Step): string[] {
  chmodSync(stage, 0o755);
  const { script, mounts } = stageEdits(step.edits, stage);
  writeFileSync(join(stage, 'start'), startScript(script, step));
  chmodSync(join(stage, 'start'), 0o644);
  return ['--ro-bind', stage, STAGE, ...mounts];
}

const filterFile = once((): string => {
  const file = join(temporaryFolder(), 'filter');
  writeFileSync(file, systemCallFilter());
  return file;
});

function failedStart(problem: string): MachineError {
  if (OUT_OF_SPACE.test(problem)) return diskFull();
  return new MachineError('sandbox-failed', `the sandbox did not start: ${problem}`);
}
