import { NO_PACKAGES } from '../../languages/additions.js';
import type { AdditionContext, Packages } from '../../languages/package-manager.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { ask, type OpenProject } from './ask.js';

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

function contextOf(open: OpenProject): AdditionContext {
  const { folder, sourcePaths, toolchain } = open.project;
  return {
    base: folderTree(folder, sourcePaths),
    folder,
    toolchain,
    isImage: toolchain.root !== undefined,
    ask: (command) => ask(open, command),
  };
}
