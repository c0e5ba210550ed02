// A patch may change what a file is generated from. The tests must then see that file made anew.
import { languageOfPath, PACKS } from '../../languages/index.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { distinct, without } from '../../lib/groups.js';
import { truncateList } from '../../lib/text.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import { isManifest } from '../admission/manifests.js';
import type { Patch, PreparedCase } from '../prepare/prepared-case.js';
import { editTo } from '../prepare/reference.js';
import { decideVerdict } from '../verdict/verdict.js';
import { withBuilt } from './build.js';
import type { Execution, ValidatedCase } from './phases.js';
import { findSetupInputs, rerunSetup } from './rerun-setup.js';

export interface Grading {
  run(patch: Patch): Promise<Execution>;
  /** What a patch gets that makes `setup` fail. */
  failBuild: (result: StepResult) => Execution;
}

const MOST_LISTED = 10;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(README|CHANGE|HISTORY|NEWS|LICEN[CS]E|AUTHORS)[^/]*$/i;

/** Throws MachineError when a patch fails, and a file that depends on its changes cannot be generated here. */
export async function runWithGeneratedFiles(
  validated: ValidatedCase,
  patch: Patch,
  { run, failBuild }: Grading,
): Promise<Execution> {
  const { prepared } = validated;
  const inputs = findSetupInputs(prepared, patch.changes);
  const rerun = inputs.length > 0 ? await rerunSetup(prepared, patch) : { edits: [] };
  if (rerun?.failure) return failBuild(rerun.failure);

  const outdated = outdateShippedFiles(prepared, patch.changes);
  const execution = await run({ ...patch, generated: [...outdated, ...(rerun?.edits ?? [])] });
  const { decidedBy } = decideVerdict(execution.evidence);
  if (decidedBy === undefined) return execution;

  const unseen = rerun ? [] : inputs.filter(isData);
  if (unseen.length > 0) throw cannotGenerate(unseen, '`setup` reads that, and cannot run again without a network');
  if (decidedBy === 'build') await requireGenerators(validated, patch, outdated);
  return execution;
}

/** Writing a file again makes it newer than what the build generates from it. */
function outdateShippedFiles({ base }: PreparedCase, changes: readonly FileChange[]): Edit[] {
  const changed = changes.map(({ path }) => path);
  const finders = distinct(Object.values(PACKS).flatMap(({ findForgottenInputs }) => findForgottenInputs ?? []));
  const found = finders.flatMap((find) => find(base, changed));
  return without(found, changed).map((path) => editTo(path, fileIn(base, path)));
}

/** The reference fix has to build when the same files are new. Otherwise a generator is missing. */
async function requireGenerators(validated: ValidatedCase, patch: Patch, outdated: readonly Edit[]): Promise<void> {
  const { prepared, controls } = validated;
  const { base, reference } = prepared;
  const edited = patch.changes.filter(({ path, before }) => before && isData(path)).map(({ path }) => path);
  const touched = without(
    [...edited, ...outdated.map(({ path }) => path)],
    reference.changes.map(({ path }) => path),
  );
  if (touched.length === 0) return;
  const generated = touched.map((path) => editTo(path, fileIn(base, path)));
  const status = await withBuilt(
    prepared,
    { ...reference, generated },
    controls.build,
    async ({ result }) => result?.status,
  );
  if (status !== 0) throw cannotGenerate(touched, 'the reference fix does not build either once that is touched');
}

/** A patch cannot escape its verdict by changing code, a manifest or the prose that a packaging tool reads. */
function isData(path: string): boolean {
  return languageOfPath(path) === undefined && !isManifest(path) && !PROSE.test(path);
}

function cannotGenerate(paths: readonly string[], why: string): MachineError {
  const names = truncateList(paths, MOST_LISTED).join(', ');
  return new MachineError('cannot-generate', `the case cannot make anew what comes from ${names}: ${why}`);
}
