import { posix } from 'node:path';
import { changedTree, folderTree } from '../candidates/folder-tree.js';
import { COMPILED_SOURCE } from '../cases/project.js';
import type { StepResult } from '../sandbox/bubblewrap.js';
import type { Edit } from '../sandbox/edits.js';
import type { Tree } from '../sandbox/layers.js';
import type { Task } from '../sandbox/sandbox.js';
import { ancestorsOf, walk } from '../support/files.js';
import { graderRepairs } from './grader-repairs.js';
import { type Instrumentation, readInstrumentation } from './instrumentation.js';
import { type Observation, observe } from './observation.js';
import { editTo } from './reference.js';
import type { Check, Patch, Subject } from './subject.js';

export interface BuildRules {
  timeoutSeconds: number;
  /** Protected files that the reference's build changes too. Undefined for the controls, whose builds are trusted. */
  rewrites?: readonly string[];
}

export type Job = Omit<Task, 'toolchain'>;

/** Runs jobs on one tree. Each leaves nothing behind. */
export type Bench = (job: Job) => Promise<StepResult>;

/** The project with a patch, after the case's build. */
export interface Built {
  /** Undefined when the case has no build. */
  result: StepResult | undefined;
  /** Protected files that the build changed. */
  rewritten: string[];
  instrumentation: Instrumentation;
  /** Each run starts from the built tree, and leaves nothing behind. */
  run(check: Check, timeoutSeconds: number): Promise<Observation>;
  bench: Bench;
  /** Runs a job, and lends `use` the tree that it leaves. */
  extend<T>(job: Job, use: (bench: Bench, result: StepResult) => Promise<T>): Promise<T>;
}

/** Every build starts from the unbuilt project, so no stale object can stand in for the patch. */
export async function withBuilt<T>(
  subject: Subject,
  patch: Patch,
  rules: BuildRules,
  use: (built: Built) => Promise<T>,
): Promise<T> {
  const { sandbox, toolchain, spec, project } = subject;
  const changes = patch.changes.map(({ path, after }) => editTo(path, after));
  const edits = [...productsOfRemoved(subject, patch), ...changes, ...patch.packages];
  const task = { command: spec.build ?? ':', edits, timeoutSeconds: rules.timeoutSeconds, toolchain };
  const { result, layer } = await sandbox.extend([project.folder], task);
  try {
    const written = layer.seal();
    const ours = new Set(edits.map(({ path }) => path));
    const byBuild = written.filter((path) => ![path, ...ancestorsOf(path)].some((part) => ours.has(part)));
    const [patched, built] = [changedTree(subject.base, patch.changes), folderTree(layer.written)];
    const repairs = graderRepairs(subject, { patched, built, written, byBuild }).filter(
      ({ path }) => !rules.rewrites?.includes(path),
    );
    return await use({
      result: spec.build === undefined ? undefined : result,
      rewritten: repairs.map(({ path }) => path),
      instrumentation: readInstrumentation(built, written),
      ...runnersOn(subject, layer.tree, rules.rewrites ? repairs : []),
    });
  } finally {
    await layer.discard();
  }
}

/** `first` is laid over the tree before each job's own edits. */
function runnersOn(
  { sandbox, toolchain }: Subject,
  tree: Tree,
  first: readonly Edit[],
): Pick<Built, 'run' | 'bench' | 'extend'> {
  const taskOf = (job: Job): Task => ({ ...job, edits: [...first, ...job.edits], toolchain });
  const bench: Bench = (job) => sandbox.run(tree, taskOf(job));
  return {
    bench,
    run: async (check, timeoutSeconds) =>
      observe(check, await bench({ command: check.run, edits: check.edits, collect: check.results, timeoutSeconds })),
    extend: async (job, use) => {
      const { result, layer } = await sandbox.extend(tree, taskOf(job));
      try {
        layer.seal();
        return await use((next) => sandbox.run(layer.tree, { ...next, toolchain }), result);
      } finally {
        await layer.discard();
      }
    },
  };
}

/** make keeps using an object whose source is gone, if `setup` has left one. */
function productsOfRemoved({ project, base }: Subject, { changes }: Patch): Edit[] {
  const stems = changes.flatMap(({ path, after }) => (after ? [] : [posix.parse(path).name]));
  if (stems.length === 0) return [];
  const sources = changedTree(base, changes)
    .paths()
    .filter((path) => COMPILED_SOURCE.test(path));
  const kept = new Set(sources.map((path) => posix.parse(path).name));
  const isOrphan = (path: string): boolean => {
    const [, stem = ''] = /([^/]+?)(\.c|\.cc|\.cpp|\.cxx|\$[^/]*)?\.(o|lo|obj|class)$/.exec(path) ?? [];
    return stems.includes(stem) && !kept.has(stem);
  };
  return [...walk(project.folder, (path) => !/(^|\/)(node_modules|\.patchassay)$/.test(path))]
    .filter(({ path }) => isOrphan(path))
    .map(({ path }) => ({ kind: 'remove', path }));
}
