import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import { distinct, without } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import { isCompiledProduct } from '../admission/side-effects.js';
import { derivedTimeout } from '../controls/controls.js';
import { wasOnlyCompiled } from '../prepare/build-products.js';
import { NO_PATCH, type Patch, type PreparedCase } from '../prepare/prepared-case.js';
import { editTo } from '../prepare/reference.js';
import { isInstalled } from '../prepare/setup-effects.js';

export type SetupRerun = { edits: Edit[]; failure?: undefined } | { failure: StepResult };

/** A run of `setup` with no network. */
interface OfflineRun {
  /** What was undone before it. */
  undo: Edit[];
  result: StepResult;
  written: Map<string, FileState | null>;
}

const unpatchedRuns = new WeakMap<PreparedCase, Promise<OfflineRun | undefined>>();

/** The changed files that `setup` generated something from, and that the build is not known to handle. */
export function findSetupInputs({ project, reference }: PreparedCase, changes: readonly FileChange[]): string[] {
  const { made, edited, read } = project.setup;
  const outputs = new Set([...made, ...edited]);
  if (outputs.size === 0) return [];
  const isInput = (change: FileChange): boolean => read.includes(change.path) && !wasOnlyCompiled(change, made);
  const inputs = changes.filter(isInput).map(({ path }) => path);
  const fixed = reference.changes.map(({ path }) => path);
  // The reference passes without a second `setup`, so a change to its files does too, unless it brings outputs along.
  return fixed.some((path) => outputs.has(path)) ? inputs : without(inputs, fixed);
}

/** The files that `setup` writes differently with the patch. Undefined when it does not work without a network. */
export async function rerunSetup(prepared: PreparedCase, patch: Patch): Promise<SetupRerun | undefined> {
  const unpatched = await remember(unpatchedRuns, prepared, () => runUnpatched(prepared)).catch((error) => {
    unpatchedRuns.delete(prepared);
    throw error;
  });
  if (!unpatched) return undefined;
  const { result, written } = await runOffline(prepared, unpatched.undo, patch);
  if (result.status !== 0) return { failure: result };
  const differing = [...written].filter(
    ([path, file]) => file && !isSameFile(file, unpatched.written.get(path) ?? null),
  );
  return { edits: differing.map(([path, file]) => editTo(path, file)) };
}

/** One `setup` cannot run twice in a folder, and another needs what it downloaded, so both starts are tried. */
async function runUnpatched(prepared: PreparedCase): Promise<OfflineRun | undefined> {
  const { source, setup, sourcePaths } = prepared.project;
  const restored = setup.edited.map((path) => editTo(path, fileIn(source, path)));
  const shippedFolders = new Set(sourcePaths.flatMap(ancestorsOf));
  const topmost = (path: string): string => ancestorsOf(path).find((folder) => !shippedFolders.has(folder)) ?? path;
  const removed = distinct(setup.made.map(topmost)).map((path) => editTo(path, null));

  const fresh = await runOffline(prepared, [...restored, ...removed], NO_PATCH);
  const isWhole = setup.made.every((path) => !isGenerated(path, prepared) || fresh.written.get(path));
  if (fresh.result.status === 0 && isWhole) return fresh;
  const again = await runOffline(prepared, restored, NO_PATCH);
  return again.result.status === 0 ? again : undefined;
}

async function runOffline(prepared: PreparedCase, undo: Edit[], patch: Patch): Promise<OfflineRun> {
  const { sandbox, project, spec, toolchain } = prepared;
  const changes = patch.changes.map(({ path, after }) => editTo(path, after));
  const { result, snapshot } = await sandbox.runAndKeep(project.snapshot, {
    command: spec.setup ?? ':',
    edits: [...undo, ...changes, ...patch.packages],
    timeoutSeconds: derivedTimeout([project.setup.seconds]),
    toolchain,
  });
  try {
    const own = new Set(changes.map(({ path }) => path));
    const paths = snapshot.changedPaths().filter((path) => !own.has(path) && isGenerated(path, prepared));
    return { undo, result, written: new Map(paths.map((path) => [path, fileIn(snapshot.files, path)])) };
  } finally {
    await snapshot.discard();
  }
}

/** Patched code runs here, so nothing of the grader's is taken from it. The build compiles for itself. */
function isGenerated(path: string, { protection }: PreparedCase): boolean {
  return !protection(path) && !isInstalled(path) && !isCompiledProduct(path);
}
