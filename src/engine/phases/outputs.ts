import type { Sandbox } from '../../platform/sandbox/sandbox.js';

export type StepSandbox = Pick<Sandbox, 'run' | 'runAndKeep'>;

/** Adds to `outputs` what each command writes in its first run. */
export function recordingOutputs(sandbox: StepSandbox, outputs: Set<string>): StepSandbox {
  const seen = new Set<string>();
  const runAndKeep: StepSandbox['runAndKeep'] = async (from, task) => {
    const kept = await sandbox.runAndKeep(from, task);
    const laidDown = new Set(task.edits.map(({ path }) => path));
    for (const path of kept.snapshot.changedPaths()) {
      if (!laidDown.has(path)) outputs.add(path);
    }
    return kept;
  };
  const run: StepSandbox['run'] = async (from, task) => {
    if (seen.has(task.command)) return sandbox.run(from, task);
    seen.add(task.command);
    const { result, snapshot } = await runAndKeep(from, task);
    await snapshot.discard();
    return result;
  };
  return { run, runAndKeep };
}
