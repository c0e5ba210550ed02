import { MachineError } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import { lastLines } from '../../platform/host/programs.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { Project } from './project.js';

export interface OpenProject {
  project: Project;
  sandbox: Sandbox;
}

const ASK_SECONDS = 120;

const answers = new WeakMap<Project, Map<string, Promise<string>>>();

/** The output of a command in the sandbox, on the unpatched project. It runs once. */
export function ask(open: OpenProject, command: string): Promise<string> {
  const known = remember(answers, open.project, () => new Map<string, Promise<string>>());
  // A fault of the machine may pass, so it is not remembered.
  const forget = (error: unknown): never => {
    known.delete(command);
    throw error;
  };
  return remember(known, command, () => runUnpatched(open, command).catch(forget));
}

async function runUnpatched({ project, sandbox }: OpenProject, command: string): Promise<string> {
  const task = { command, edits: [], timeoutSeconds: ASK_SECONDS, toolchain: project.toolchain };
  const { status, stdout, stderr } = await sandbox.run(project.snapshot, task);
  if (status === 0) return stdout;
  throw new MachineError('toolchain-missing', `the case's tools do not answer: ${lastLines(stderr, 3)}`);
}
