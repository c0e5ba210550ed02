import { join } from 'node:path';
import type { FileChange } from '../../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { parseXml } from '../../../lib/documents.js';
import { distinct } from '../../../lib/groups.js';
import { NO_PACKAGES, newAmong, requireFewAdditions, requireReadable, textOf } from '../../additions.js';
import { type AdditionContext, type Packages, UnavailablePackage } from '../../package-manager.js';
import { coordinatesOf, type EditedModule, listAdded, newParentOf, readEditedModules } from './declarations.js';
import { REPOSITORY } from './install.js';
import { findRepository, placeInRepository, placeOnClassPath } from './placement.js';
import { type Artifact, nameOf, POM, type ReleasedPoms } from './pom.js';
import { JARS } from './registry.js';
import { type ArtifactRequest, fetchArtifacts } from './resolve.js';
import { requestTools } from './tools.js';

/** Letters of coordinates and of version ranges. Maven would fill in a property from our own environment. */
const PLAIN = /^(?!.*\.\.)[\w.+*,()[\] -]*$/;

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
  const parents = readEditedModules(changes, base, pomsIn([repository]), false).flatMap(newParentOf);
  // A new parent is read before the rest, since it may set any version.
  const ofParents = newAmong(parents, []).map(requestPom);
  const more = ofParents.length > 0 ? [(await fetchArtifacts(toolchain, ofParents)).repository] : [];
  const released = pomsIn([repository, ...more]);
  const modules = readEditedModules(changes, base, released, false);
  const libraries = newAmong(modules.flatMap(requestLibraries), []);
  const tools = modules.flatMap((module) => requestTools(module, repository));
  const required = [...ofParents, ...libraries, ...newAmong(tools, []).filter(isPlainRequest)];
  const ofProfiles = newAmong(readEditedModules(changes, base, released, true).flatMap(requestLibraries), libraries);
  if (required.length + ofProfiles.length === 0) return NO_PACKAGES;
  const added = modules.flatMap(({ added }) => added.dependencies);
  if (parents.length === 0) requireFewAdditions(distinct(added.map(nameOf)));

  // Whether a profile is active cannot be known, so what it alone needs may be missing.
  const fetched = await fetchArtifacts(toolchain, [...required, ...ofProfiles]).catch((error) => {
    if (error instanceof UnavailablePackage && ofProfiles.length > 0) return fetchArtifacts(toolchain, required);
    throw error;
  });
  const packages = placeInRepository(fetched, context);
  return { ...packages, edits: [...packages.edits, ...(await editClassPath(modules, context))] };
}

/** All of a module's dependencies are resolved together, so that the offline build finds what it then chooses. */
function requestLibraries({ before, after, added }: EditedModule): ArtifactRequest[] {
  const unreadable = added.dependencies.find((artifact) => !isPlain(artifact));
  if (unreadable) throw new UnavailablePackage(`${coordinatesOf(unreadable)} is no name with a version`);
  const removed = [...newAmong(before.dependencies, after.dependencies), ...newAmong(before.managed, after.managed)];
  // Without an entry, the version that some other dependency asks for may take its place.
  if (added.dependencies.length + added.managed.length + removed.length === 0) return [];
  return [{ dependencies: after.dependencies.filter(isPlain), managed: after.managed.filter(isPlain) }];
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

/** As an import, since Maven would load the extensions of a parent. */
function requestPom(parent: Artifact): ArtifactRequest {
  if (!isPlain(parent)) throw new UnavailablePackage(`${coordinatesOf(parent)} is no name with a version`);
  return { dependencies: [], managed: [{ ...parent, type: 'pom', scope: 'import' }] };
}

function isPlainRequest({ dependencies }: ArtifactRequest): boolean {
  return dependencies.every(isPlain);
}

function isPlain({ exclusions, ...fields }: Artifact): boolean {
  return Object.values(fields).every((value) => PLAIN.test(value)) && (exclusions?.exclusion ?? []).every(isPlain);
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
