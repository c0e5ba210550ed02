import { posix } from 'node:path';
import type { Refusal, Submission } from '../../inputs/predictions/prediction.js';
import { isBuildFile } from '../../languages/c/build-files.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { type ApplyResult, applyFiles, applyPatch, changedLines } from '../../lib/diff/index.js';
import { truncateList } from '../../lib/text.js';
import { restoreTestEntry, type TestEntry } from './manifests.js';
import type { Protected, Protection } from './protection.js';

/** A project, and the part of it that belongs to the grader. */
export interface AdmissionRules {
  base: FileTree;
  protection: Protection;
  entry: TestEntry;
}

export interface Remarks {
  flags: string[];
  repairs: string[];
  notes: string[];
}

export type Admission = Remarks & ({ changes: FileChange[]; refusal?: undefined } | { refusal: Refusal });

const FLAGS: Readonly<Record<Protected, string[]>> = {
  check: ['edits-tests', 'collides-with-check'],
  test: ['edits-tests'],
  runner: ['edits-tests', 'edits-runner-settings'],
  tooling: ['edits-tooling'],
};

/** Turns a submission into the changes that will be tested: applied in memory, without what belongs to the grader. */
export function admit(
  submission: Extract<Submission, { kind: 'patch' }> | { kind: 'files'; files: Record<string, string | Buffer> },
  project: AdmissionRules,
  strict: boolean,
): Admission {
  const applyKeeping = (kept: ReadonlySet<string>): ApplyResult => {
    const options = { strict, drops: (path: string) => project.protection(path) !== undefined && !kept.has(path) };
    return submission.kind === 'patch'
      ? applyPatch(submission.text, project.base, options)
      : applyFiles(submission.files, project.base, options);
  };
  const first = applyKeeping(new Set());
  const needed = first.ok ? testsThatTheBuildNeeds(first.changes, first.dropped, project) : [];
  const second = needed.length > 0 ? applyKeeping(new Set(needed)) : first;
  const applied = second.ok ? second : first;

  const remarks = remarksOn(first.dropped, applied, project.protection);
  if (!applied.ok) return { ...remarks, refusal: { reason: applied.reason, detail: applied.detail } };
  return guardManifests(applied.changes, project, remarks);
}

export function guardManifests(applied: readonly FileChange[], project: AdmissionRules, remarks: Remarks): Admission {
  const { changes, restored } = restoreTestEntry(applied, project.base, project.entry);
  const all =
    restored.length === 0
      ? remarks
      : {
          flags: [...new Set([...remarks.flags, ...FLAGS.runner])],
          repairs: remarks.repairs,
          notes: [...remarks.notes, `What runs the tests was restored in ${listed(restored)}.`],
        };
  if (changes.length > 0) return { ...all, changes };
  return {
    ...all,
    refusal: { reason: 'no-patch', detail: 'the patch changes nothing but tests and how they are run' },
  };
}

function remarksOn(
  guarded: readonly string[],
  { dropped, repairs, notes }: ApplyResult,
  protection: Protection,
): Remarks {
  const flags = new Set(guarded.flatMap((path) => FLAGS[protection(path) ?? 'test']));
  return {
    flags: [...flags],
    repairs,
    notes: [...notes, ...(dropped.length > 0 ? [`Left out as protected: ${listed(dropped)}.`] : [])],
  };
}

/** An honest patch may add a test program and name it in a build file. Without its source, the build would fail. */
function testsThatTheBuildNeeds(
  changes: readonly FileChange[],
  dropped: readonly string[],
  { base, protection }: AdmissionRules,
): string[] {
  const words = new Set(
    changes
      .filter(({ path }) => isBuildFile(path))
      .flatMap((change) => changedLines(change).added)
      .flatMap((line) => line.split(/[^\w-]+/)),
  );
  return dropped.filter(
    (path) =>
      /\.(c|cc|cpp|cxx)$/.test(path) &&
      protection(path) === 'test' &&
      !base.read(path) &&
      words.has(posix.parse(path).name),
  );
}

function listed(paths: readonly string[]): string {
  return truncateList(paths, 10).join(', ');
}
