import { join, posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn, isSameFile } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import type { Edit } from '../../platform/sandbox/edits.js';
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
export function graderRepairs({ base, protection, project }: PreparedCase, after: AfterBuild): Edit[] {
  const { patched, built, written, byBuild } = after;
  const places = new Set(byBuild);
  const isTouched = (path: string): boolean => [path, ...ancestorsOf(path)].some((part) => places.has(part));
  const tests = byBuild.length === 0 ? [] : base.paths().filter((path) => isTouched(path) && protection(path));
  const runner = byBuild.filter((path) => protection(path) === 'runner');
  // A new file beside the tests can stand in for one of their helpers.
  const planted = byBuild.filter(
    (path) =>
      protection(path) === 'test' &&
      !base.read(path) &&
      base.read(posix.dirname(path)) === 'directory' &&
      !isCompiled(fileIn(built, path)),
  );
  const sources = new Set(written.some(isManifest) ? patched.paths() : []);
  const manifests = written.filter(
    (path) =>
      isManifest(path) &&
      !isRegenerated(path) &&
      (sources.has(path) || shadowsManifest(path, base)) &&
      !isSameFile(fileIn(built, path), fileIn(patched, path)),
  );
  return [...new Set([...tests, ...runner, ...planted, ...manifests])].map(
    (path): Edit =>
      base.read(path) === 'directory'
        ? { kind: 'copy-folder', path, from: join(project.folder, path) }
        : editTo(path, fileIn(patched, path)),
  );
}
