import { NO_PACKAGES } from '../../languages/additions.js';
import type { AdditionContext, Packages } from '../../languages/package-manager.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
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

const answers = new WeakMap<Project, Map<string, string>>();

export async function fetchAddedPackages(changes: readonly FileChange[], open: OpenProject): Promise<Packages> {
  return (await open.project.packageManager?.fetchAdded(changes, contextOf(open))) ?? NO_PACKAGES;
}

export async function addsDependency(changes: readonly FileChange[], open: OpenProject): Promise<boolean> {
  try {
    const names = (await open.project.packageManager?.addedBy(changes, contextOf(open))) ?? [];
    return names.length > 0;
  } catch (error) {
    // Fetching meets the same fault, and reports it.
    if (error instanceof MachineError) return false;
    throw error;
  }
}

function contextOf({ project, sandbox }: OpenProject): AdditionContext {
  const { folder, sourcePaths, toolchain, snapshot } = project;
  const known = remember(answers, project, () => new Map<string, string>());
  const ask = async (command: string): Promise<string> => {
    const result = await sandbox.run(snapshot, { command, edits: [], timeoutSeconds: ASK_SECONDS, toolchain });
    if (result.status !== 0)
      throw new MachineError('toolchain-missing', `the case's tools do not answer: ${lastLines(result.stderr, 3)}`);
    known.set(command, result.stdout);
    return result.stdout;
  };
  return {
    base: folderTree(folder, sourcePaths),
    folder,
    toolchain,
    isImage: toolchain.root !== undefined,
    ask: async (command) => known.get(command) ?? ask(command),
  };
}
