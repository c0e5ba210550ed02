import { newAmong } from '../../additions.js';
import { UnavailablePackage } from '../../package-manager.js';
import { coordinatesOf, type EditedModule } from './declarations.js';
import { type Artifact, nameOf } from './pom.js';
import type { ArtifactRequest } from './resolve.js';

/** Letters of coordinates and of version ranges. Maven would fill in a property from our own environment. */
const PLAIN = /^(?!.*\.\.)[\w.+*,()[\] -]*$/;

/** All of a module's dependencies are resolved together, so that the offline build finds what it then chooses. */
export function requestLibraries({ before, after, added }: EditedModule): ArtifactRequest[] {
  // Without an entry, the version that some other dependency asks for may take its place.
  const removed = [...newAmong(before.dependencies, after.dependencies), ...newAmong(before.managed, after.managed)];
  if (added.dependencies.length + added.managed.length + removed.length === 0) return [];
  return [{ dependencies: after.dependencies.filter(isPlain), managed: after.managed.filter(isPlain) }];
}

export function requestOnlyAdded(module: EditedModule): ArtifactRequest[] {
  const asked = [...module.added.dependencies, ...module.added.managed].map(nameOf);
  return requestLibraries(module).map(({ dependencies, managed }) => ({
    dependencies: dependencies.filter((artifact) => asked.includes(nameOf(artifact))),
    managed,
  }));
}

/** As an import, since Maven would load the extensions of a parent. */
export function requestPom(parent: Artifact): ArtifactRequest {
  requirePlain([parent]);
  return { dependencies: [], managed: [{ ...parent, type: 'pom', scope: 'import' }] };
}

export function requirePlain(artifacts: readonly Artifact[]): void {
  const other = artifacts.find((artifact) => !isPlain(artifact));
  if (other) throw new UnavailablePackage(`${coordinatesOf(other)} is no name with a version`);
}

export function isPlainRequest({ dependencies }: ArtifactRequest): boolean {
  return dependencies.every(isPlain);
}

export function isPlain({ exclusions, ...fields }: Artifact): boolean {
  return Object.values(fields).every((value) => PLAIN.test(value)) && (exclusions?.exclusion ?? []).every(isPlain);
}
