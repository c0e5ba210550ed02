import { posix } from 'node:path';
import { filesUnder } from '../../../lib/diff/folder-tree.js';
import { findFolderWith, type ProjectLocation } from '../../package-manager.js';
import { inFolder } from '../../test-steps.js';
import { wordsByLine } from '../../version-files.js';

export const WORKSPACE = 'go.work';

export interface GoModule {
  dir: string;
  /** The folder of the go.work that uses it. */
  workspace?: string;
  /** A go.work above it does not use it. */
  isLeftOut?: boolean;
}

/** The project's own module and those below it that have tests, each before those that it holds. */
export function listModules({ tree, dir }: ProjectLocation): GoModule[] {
  const paths = filesUnder(tree, dir).filter((path) => !isIgnoredByGo(posix.relative(dir, path)));
  const folders = paths.filter((path) => posix.basename(path) === 'go.mod').map((path) => posix.dirname(path));
  const hasTests = (folder: string): boolean =>
    paths.some((path) => path.startsWith(`${folder}/`) && path.endsWith('_test.go'));
  return folders
    .filter((folder) => folder === dir || hasTests(folder))
    .sort((a, b) => Number(b === dir) - Number(a === dir) || a.length - b.length)
    .map((folder) => describeModule({ tree, dir: folder }));
}

export function isIgnoredByGo(path: string): boolean {
  return /(^|\/)([._][^/]*|testdata|vendor)\//.test(path);
}

/** A command for the module, that starts in `from`. */
export function inModule({ dir, isLeftOut }: GoModule, command: string, from: string): string {
  return inFolder(posix.relative(from, dir) || '.', isLeftOut ? `export GOWORK=off; ${command}` : command);
}

function describeModule(module: ProjectLocation): GoModule {
  const { tree, dir } = module;
  const workspace = findFolderWith(module, WORKSPACE);
  if (workspace === undefined) return { dir };
  const named = wordsByLine(tree, posix.join(workspace, WORKSPACE)).flat();
  const folders = named.map((word) => posix.join(workspace, word.replace(/["()]/g, '') || '-', '.'));
  return folders.includes(dir) ? { dir, workspace } : { dir, isLeftOut: true };
}
