import { MachineError } from '../../lib/errors.js';
import { lastLines } from '../../platform/host/programs.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { Project } from './project.js';

export interface OpenProject {
  project: Project;
  sandbox: Sandbox;
}

const ASK_SECONDS = 120;

/** The output of a command in the sandbox, on the unpatched project. */
export async function ask({ project, sandbox }: OpenProject, command: string): Promise<string> {
  const task = { command, edits: [], timeoutSeconds: ASK_SECONDS, toolchain: project.toolchain };
  const { status, stdout, stderr } = await sandbox.run(project.snapshot, task);
  if (status === 0) return stdout;
  throw new MachineError('toolchain-missing', `the case's tools do not answer: ${lastLines(stderr, 3)}`);
}
