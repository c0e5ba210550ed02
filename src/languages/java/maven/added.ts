import { join } from 'node:path';
import type { FileChange } from '../../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { parseXml } from '../../../lib/documents.js';
import { distinct } from '../../../lib/groups.js';
import {
  NO_PACKAGES,
  newAmong,
  requireFewAdditions,
  requireReadable,
  textOf,
  unlessUnavailable,
} from '../../additions.js';
import type { AdditionContext, Packages } from '../../package-manager.js';
import { coordinatesOf, type EditedModule, listAdded, newParentOf, readEditedModules } from './declarations.js';
import { REPOSITORY } from './install.js';
import { findRepository, hideRemovedClasses, placeInRepository, placeOnClassPath } from './placement.js';
import { type Artifact, nameOf, POM, type ReleasedPoms } from './pom.js';
import { JARS } from './registry.js';
import { isPlain, isPlainRequest, requestLibraries, requestOnlyAdded, requestPom, requirePlain } from './requests.js';
import { type ArtifactRequest, type FetchedArtifacts, fetchArtifacts } from './resolve.js';
import { requestTools } from './tools.js';

/** The runner is among these, so no patch chooses their versions on a locked class path. */
const TEST_GROUPS = /^(junit|org\.junit|org\.testng|org\.opentest4j|org\.hamcrest)\b/;

export async function addedArtifacts(changes: readonly FileChange[], context: AdditionContext): Promise<string[]> {
  const modules = readEditedModules(changes, context.base, pomsIn([repositoryOf(context)]), true);
  return distinct(modules.flatMap(listAdded).map(coordinatesOf));
}

export async function fetchAddedArtifacts(changes: readonly FileChange[], context: AdditionContext): Promise<Packages> {
  requireReadable(changes, POM, parseXml);
  const { base, toolchain } = context;
  const repository = repositoryOf(context);
  // A new parent is read before the rest, since it may set any version.
  const parents = newAmong(readEditedModules(changes, base, pomsIn([repository]), false).flatMap(newParentOf), []);
  const ofParents = parents.map(requestPom);
  const more = parents.length > 0 ? [(await fetchArtifacts(toolchain, ofParents)).repository] : [];
  const released = pomsIn([repository, ...more]);
  const modules = readEditedModules(changes, base, released, false);
  const added = modules.flatMap((module) => module.added.dependencies);
  if (parents.length === 0) requireFewAdditions(distinct(added.map(nameOf)));
  requirePlain(added);

  const tools = modules.flatMap((module) => requestTools(module, repository)).filter(isPlainRequest);
  const libraries = modules.flatMap(requestLibraries);
  const ofProfiles = readEditedModules(changes, base, released, true).flatMap(requestLibraries);
  // What the patch has not asked for may be out of our reach: in a profile that is not active, or in a repository
  // that only the project's pom names.
  const choices = [[...libraries, ...ofProfiles], libraries, modules.flatMap(requestOnlyAdded)];
  const requests = choices.map((choice) => newAmong([...ofParents, ...choice, ...tools], []));
  if (requests[0]?.length === 0) return NO_PACKAGES;
  const fetched = await fetchFirstAvailable(newAmong(requests, []), context);
  const packages = placeInRepository(fetched, context);
  const hiding = await hideRemovedClasses(fetched, changes, context);
  const onClassPath = await editClassPath(modules, context);
  return { ...packages, edits: [...packages.edits, ...hiding, ...onClassPath] };
}

async function fetchFirstAvailable(
  [first = [], ...others]: readonly ArtifactRequest[][],
  context: AdditionContext,
): Promise<FetchedArtifacts> {
  const fetching = fetchArtifacts(context.toolchain, first);
  if (others.length === 0) return fetching;
  return (await unlessUnavailable(fetching)) ?? fetchFirstAvailable(others, context);
}

async function editClassPath(modules: readonly EditedModule[], context: AdditionContext): Promise<Packages['edits']> {
  if (context.base.read(JARS) !== 'directory') return [];
  const asked = modules.flatMap(({ added }) => [...added.dependencies, ...added.managed]).map(nameOf);
  const isAsked = (name: string): boolean => asked.includes(name) && !TEST_GROUPS.test(name);
  const isRuntime = (artifact: Artifact): boolean => artifact.scope !== 'test' && !TEST_GROUPS.test(nameOf(artifact));
  const requests = modules.flatMap(requestLibraries).map(({ dependencies, managed }) => ({
    dependencies: dependencies.filter(isRuntime),
    managed,
  }));
  return placeOnClassPath(await fetchArtifacts(context.toolchain, requests), isAsked, context);
}

function repositoryOf(context: AdditionContext): string {
  return join(context.folder, findRepository(context) ?? REPOSITORY);
}

function pomsIn(repositories: readonly string[]): ReleasedPoms {
  return (artifact) => {
    if (!isPlain(artifact)) return undefined;
    const { groupId, artifactId, version } = artifact;
    const path = `${groupId.replaceAll('.', '/')}/${artifactId}/${version}/${artifactId}-${version}.pom`;
    const file = repositories.map((folder) => fileIn(folderTree(folder), path)).find(Boolean);
    return file ? textOf(file) : undefined;
  };
}
