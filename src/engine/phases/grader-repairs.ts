import { join, posix } from 'node:path';
import { BUILD_CACHE } from '../../languages/package-manager.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { AdmissionRules } from '../admission/admission.js';
import { splitInlineTests } from '../admission/inline-tests.js';
import { isManifest, isRegenerated, shadowsManifest } from '../admission/manifests.js';
import { keepsTestsInSource } from '../admission/roles.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import { editTo } from '../prepare/reference.js';
import { isCompiled } from './instrumentation.js';

export interface AfterBuild {
  /** The project as it went into the build. */
  patched: FileTree;
  /** The files that the step wrote. */
  built: FileTree;
  /** What the step wrote or removed, the patch's own changes among it. */
  written: readonly string[];
  /** The same without them. */
  byBuild: readonly string[];
}

/** Patched code runs during the build, and could rewrite the tests or the runner from there. These edits undo that. */
export async function graderRepairs(prepared: PreparedCase, after: AfterBuild): Promise<Edit[]> {
  const { base, protection, project } = prepared;
  const paths = distinct([
    ...findRewrittenTests(prepared, after),
    ...after.byBuild.filter((path) => protection(path) === 'runner'),
    ...findPlantedTests(prepared, after),
    ...findRewrittenManifests(prepared, after),
    ...(await findBuiltStandIns(prepared, after)),
    ...(await findRewrittenInlineTests(after)),
  ]);
  return paths.map((path): Edit => {
    if (base.read(path) === 'directory') return { kind: 'copy-folder', path, from: join(project.folder, path) };
    return editTo(path, fileIn(after.patched, path));
  });
}

function findRewrittenTests({ base, protection }: AdmissionRules, { byBuild }: AfterBuild): string[] {
  if (byBuild.length === 0) return [];
  const places = new Set(byBuild);
  const isTouched = (path: string): boolean => [path, ...ancestorsOf(path)].some((part) => places.has(part));
  return base.paths().filter((path) => isTouched(path) && protection(path));
}

/** A new file beside the tests can stand in for one of their helpers. */
function findPlantedTests(
  { base, protection }: AdmissionRules,
  { byBuild, built, patched, written }: AfterBuild,
): string[] {
  // A source that is named like a test compiles to a file that is.
  const sources = written.filter((path) => protection(path) === 'test' && !base.read(path) && patched.read(path));
  const stems = sources.map((path) => posix.basename(path).replace(/(\.\w+)?$/, '.'));
  const newTests = byBuild.filter((path) => protection(path) === 'test' && !base.read(path));
  return newTests
    .filter((path) => base.read(posix.dirname(path)) === 'directory')
    .filter(
      (path) =>
        !stems.some((stem) => posix.basename(path).startsWith(stem) && !protection(`${posix.dirname(path)}/source`)),
    )
    .filter((path) => !isCompiled(fileIn(built, path)));
}

function findRewrittenManifests({ base }: AdmissionRules, { written, built, patched }: AfterBuild): string[] {
  const manifests = written.filter((path) => isManifest(path) && !isRegenerated(path));
  if (manifests.length === 0) return [];
  const sources = new Set(patched.paths());
  return manifests
    .filter((path) => sources.has(path) || shadowsManifest(path, base))
    .filter((path) => !isSameFile(fileIn(built, path), fileIn(patched, path)));
}

async function findBuiltStandIns(
  { isolation }: AdmissionRules,
  { byBuild, built, patched }: AfterBuild,
): Promise<string[]> {
  if (!isolation?.findStandIns) return [];
  const changes = byBuild
    .filter((path) => !path.startsWith(`${BUILD_CACHE}/`))
    .map((path) => ({ path, before: fileIn(patched, path), after: fileIn(built, path) }));
  return isolation.findStandIns(changes.filter(({ before, after }) => !isSameFile(before, after)));
}

async function findRewrittenInlineTests({ written, built, patched }: AfterBuild): Promise<string[]> {
  const changes = written
    .filter((path) => keepsTestsInSource(path) && fileIn(patched, path))
    .map((path) => ({ path, before: fileIn(patched, path), after: fileIn(built, path) }))
    .filter(({ before, after }) => after && !isSameFile(before, after));
  return (await splitInlineTests(changes)).tests.map(({ path }) => path);
}
