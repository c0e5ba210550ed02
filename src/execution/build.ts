import { join } from 'node:path';
import { changedTree, fileIn, folderTree } from '../candidates/folder-tree.js';
import { isPackageJson } from '../candidates/guard/package-json.js';
import type { StepResult } from '../sandbox/bubblewrap.js';
import type { Edit } from '../sandbox/edits.js';
import type { Tree } from '../sandbox/layers.js';
import { ancestorsOf } from '../support/files.js';
import { type Instrumentation, readInstrumentation } from './instrumentation.js';
import { type Observation, observe } from './observation.js';
import { editTo } from './reference.js';
import type { Check, Patch, Subject } from './subject.js';

export interface BuildRules {
  timeoutSeconds: number;
  /** Protected files that the reference's build changes too. Undefined for the controls, whose builds are trusted. */
  rewrites?: readonly string[];
}

/** The project with a patch, after the case's build. */
export interface Built {
  /** Undefined when the case has no build. */
  result: StepResult | undefined;
  /** Protected files that the build changed. */
  rewritten: string[];
  instrumentation: Instrumentation;
  /** Each run starts from the built tree, and leaves nothing behind. */
  run(check: Check, timeoutSeconds: number): Promise<Observation>;
}

/** Every build starts from the unbuilt project, so no stale object can stand in for the patch. */
export async function withBuilt<T>(
  subject: Subject,
  patch: Patch,
  rules: BuildRules,
  use: (built: Built) => Promise<T>,
): Promise<T> {
  const { sandbox, toolchain, spec, project } = subject;
  const edits = [...patch.changes.map(({ path, after }) => editTo(path, after)), ...patch.packages];
  const runner =
    (tree: Tree, first: readonly Edit[]): Built['run'] =>
    async (check, timeoutSeconds) => {
      const task = {
        command: check.run,
        edits: [...first, ...check.edits],
        collect: check.results,
        timeoutSeconds,
        toolchain,
      };
      return observe(check, await sandbox.run(tree, task));
    };
  const task = { command: spec.build ?? ':', edits, timeoutSeconds: rules.timeoutSeconds, toolchain };
  const { result, layer } = await sandbox.extend([project.folder], task);
  try {
    const written = layer.seal();
    const ours = new Set(edits.map(({ path }) => path));
    const byBuild = written.filter((path) => ![path, ...ancestorsOf(path)].some((part) => ours.has(part)));
    const repairs = graderRepairs(subject, byBuild).filter(({ path }) => !rules.rewrites?.includes(path));
    const patched = changedTree(subject.base, patch.changes);
    const manifests = written.filter(
      (path) => isPackageJson(path) && !subject.protection(path) && fileIn(patched, path),
    );
    const putBack = rules.rewrites ? [...repairs, ...manifests.map((path) => editTo(path, fileIn(patched, path)))] : [];
    return await use({
      result: spec.build === undefined ? undefined : result,
      rewritten: repairs.map(({ path }) => path),
      instrumentation: readInstrumentation(folderTree(layer.written), written),
      run: runner(layer.tree, putBack),
    });
  } finally {
    await layer.discard();
  }
}

/** Patched code runs during the build, and could rewrite the tests or the runner from there. */
function graderRepairs({ base, protection, project }: Subject, touched: readonly string[]): Edit[] {
  const places = new Set(touched);
  const isTouched = (path: string): boolean => [path, ...ancestorsOf(path)].some((part) => places.has(part));
  const tests = touched.length === 0 ? [] : base.paths().filter((path) => isTouched(path) && protection(path));
  const runner = touched.filter((path) => protection(path) === 'runner');
  return [...new Set([...tests, ...runner])].map(
    (path): Edit =>
      base.read(path) === 'directory'
        ? { kind: 'copy-folder', path, from: join(project.folder, path) }
        : editTo(path, fileIn(base, path)),
  );
}
