import { join, posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { AdmissionRules } from '../admission/admission.js';
import { isManifest, isRegenerated, shadowsManifest } from '../admission/manifests.js';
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
export function graderRepairs(prepared: PreparedCase, after: AfterBuild): Edit[] {
  const { base, protection, project } = prepared;
  const paths = distinct([
    ...findRewrittenTests(prepared, after),
    ...after.byBuild.filter((path) => protection(path) === 'runner'),
    ...findPlantedTests(prepared, after),
    ...findRewrittenManifests(prepared, after),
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
function findPlantedTests({ base, protection }: AdmissionRules, { byBuild, built }: AfterBuild): string[] {
  const newTests = byBuild.filter((path) => protection(path) === 'test' && !base.read(path));
  return newTests
    .filter((path) => base.read(posix.dirname(path)) === 'directory')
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
