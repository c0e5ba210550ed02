// An author may build in another folder than the case does, so the controls never saw what lies there.
import { posix } from 'node:path';
import { PACKS } from '../../languages/index.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { applyPatch } from '../../lib/diff/index.js';
import { ancestorsOf } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import type { FileSubmission } from './apply-submission.js';

/** The folders that a build tool has marked as its own. Where such a folder holds one of `sources`, only the marker. */
export function findMarkedOutputs(submission: FileSubmission, base: FileTree, sources: ReadonlySet<string>): string[] {
  const markers = Object.values(PACKS).flatMap(({ outputMarkers = [] }) => outputMarkers);
  if (submission.kind === 'patch' && !markers.some((marker) => submission.text.includes(marker))) return [];
  const isMarker = (path: string): boolean => markers.includes(posix.basename(path));
  const places = pathsIn(submission, base).flatMap((path) => [...ancestorsOf(path), path]);
  const found = distinct(places.filter(isMarker));
  if (found.length === 0) return [];
  const sourceFolders = new Set(['.', ...[...sources].flatMap(ancestorsOf)]);
  const outputs = found.flatMap((marker) => [marker, posix.dirname(marker)]);
  return outputs.filter((path) => !sourceFolders.has(path));
}

function pathsIn(submission: FileSubmission, base: FileTree): string[] {
  if (submission.kind === 'files') return Object.keys(submission.files);
  return applyPatch(submission.text, base, { strict: false, drops: () => true }).dropped;
}
