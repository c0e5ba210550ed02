import type { FileChange, FileState } from '../lib/diff/changes.js';
import { messageOf } from '../lib/errors.js';
import { UnavailablePackage } from './package-manager.js';

export interface ManifestReader {
  /** Matches the paths of the manifests. */
  paths: RegExp;
  /** What a manifest needs from outside the project. Throws if the text is not in the manifest's format. */
  declaredIn(text: string, path: string): string[];
}

/** A broken manifest declares nothing. */
export function readDeclarations(reader: ManifestReader, path: string, file: FileState | null): string[] {
  return readManifest(reader, path, file).declared;
}

/**
 * Nobody could install a project whose own manifest is broken, even if a case's build does not read it. A manifest
 * in a subfolder may be a sample or a template, so only the build can judge that one.
 */
export function requireReadableManifests(reader: ManifestReader, changes: readonly FileChange[]): void {
  for (const { path, before, after } of changes) {
    if (path.includes('/') || !reader.paths.test(path)) continue;
    const { problem } = readManifest(reader, path, after);
    if (problem !== undefined && readManifest(reader, path, before).problem === undefined)
      throw new UnavailablePackage(`${path} cannot be read: ${problem}`);
  }
}

function readManifest(
  reader: ManifestReader,
  path: string,
  file: FileState | null,
): { declared: string[]; problem?: string } {
  if (!file || file.mode === 'symlink') return { declared: [] };
  try {
    return { declared: reader.declaredIn(new TextDecoder().decode(file.content), path) };
  } catch (error) {
    return { declared: [], problem: messageOf(error) };
  }
}
