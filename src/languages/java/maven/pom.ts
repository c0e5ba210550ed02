import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { asList, asStrings, type DocumentNode, nodeAt, parseXml } from '../../../lib/documents.js';
import { parseIn } from '../../additions.js';

export const POM = 'pom.xml';

/** What a pom may say of an artifact, and no more: no address, no path and no code. */
export interface Artifact {
  groupId: string;
  artifactId: string;
  version?: string;
  type?: string;
  classifier?: string;
  scope?: string;
  exclusions?: { exclusion: Artifact[] };
}

/** A pom with what it inherits, and with its properties filled in. */
export interface Model {
  self: Artifact;
  /** Its nearest parent that is no part of the project. */
  parent: Artifact | undefined;
  dependencies: Artifact[];
  managed: Artifact[];
  /** Plugins, and the artifacts that their settings name. */
  tools: Artifact[];
}

/** The text of a released pom, if it is at hand. */
export type ReleasedPoms = (artifact: Artifact) => string | undefined;

const DEFAULT_PLUGIN_GROUP = 'org.apache.maven.plugins';
const FIELDS = ['groupId', 'artifactId', 'version', 'type', 'classifier', 'scope'];
const PROPERTY = /\$\{([\w.-]+)\}/;

// A property may name itself, and a pom its own child.
const MAX_SUBSTITUTIONS = 20;
const MAX_VALUE_LENGTH = 1000;
const MAX_PARENTS = 20;

export function nameOf({ groupId, artifactId }: Artifact): string {
  return `${groupId}:${artifactId}`;
}

/** `profiles` says whether those count that are not active by default. */
export function readModel(tree: FileTree, path: string, released: ReleasedPoms, profiles: boolean): Model {
  const own = readOwnChain(tree, path);
  const parent = parentOf(own.at(-1));
  const chain = [...own, ...readReleasedChain(parent, released)];
  // The nearest goes last, and wins.
  const parts = chain.toReversed().flatMap((project) => [project, ...profilesOf(project, profiles)]);
  const inherited = nodeAt(own[0], 'parent');
  const { groupId = inherited.groupId, artifactId, version = inherited.version } = nodeAt(own[0]);
  const builtIn = {
    'project.groupId': groupId,
    'project.version': version,
    'project.parent.version': inherited.version,
  };
  const properties = Object.assign({}, ...parts.map((part) => nodeAt(part, 'properties')), builtIn);
  const artifactsOf = (elements: readonly unknown[]): Artifact[] =>
    merge(elements.map((element) => toArtifact(element, properties)));
  const listedIn = (part: unknown): unknown[] => asList(nodeAt(part, 'dependencies').dependency);
  return {
    self: toArtifact({ groupId, artifactId, version }, properties),
    parent,
    dependencies: artifactsOf(parts.flatMap(listedIn)),
    managed: artifactsOf(parts.flatMap((part) => listedIn(part.dependencyManagement))),
    tools: artifactsOf(parts.flatMap((part) => findTools(nodeAt(part, 'build')))).filter((tool) => tool.version),
  };
}

/** The folders of the modules that a pom lists, at any depth, after its own. */
export function findModules(tree: FileTree, dir: string): string[] {
  const folders = new Set([dir]);
  for (const folder of folders) {
    const project = readProject(tree, posix.join(folder, POM)) ?? {};
    const names = [project, ...profilesOf(project, true)].flatMap((part) => asStrings(nodeAt(part, 'modules').module));
    for (const name of names) folders.add(posix.join(folder, name.replace(/pom\.xml$/, ''), '.'));
  }
  return [...folders].filter((folder) => readProject(tree, posix.join(folder, POM)));
}

function readProject(tree: FileTree, path: string): DocumentNode | undefined {
  return path.startsWith('../') || path.includes('\0') ? undefined : parseIn(tree, path, parseProject);
}

function parseProject(text: string): DocumentNode {
  return nodeAt(parseXml(text), 'project');
}

function readOwnChain(tree: FileTree, path: string): DocumentNode[] {
  const chain: DocumentNode[] = [];
  let place = path;
  let project = readProject(tree, place);
  while (project && chain.length < MAX_PARENTS) {
    chain.push(project);
    const { artifactId, relativePath = '..' } = nodeAt(project, 'parent');
    if (artifactId === undefined || relativePath === '') break;
    place = posix.join(posix.dirname(place), String(relativePath));
    if (!place.endsWith('.xml')) place = posix.join(place, POM);
    project = readProject(tree, place);
    if (project?.artifactId !== artifactId) break;
  }
  return chain;
}

function readReleasedChain(first: Artifact | undefined, released: ReleasedPoms): DocumentNode[] {
  const chain: DocumentNode[] = [];
  for (let next = first; next && chain.length < MAX_PARENTS; next = parentOf(chain.at(-1))) {
    try {
      chain.push(parseProject(released(next) ?? ''));
    } catch {
      // It is not at hand, or Maven's parser is more lenient than ours.
      break;
    }
  }
  return chain;
}

function parentOf(project: DocumentNode | undefined): Artifact | undefined {
  return project?.parent === undefined ? undefined : toArtifact(project.parent, {});
}

function profilesOf(project: DocumentNode, all: boolean): DocumentNode[] {
  const profiles = asList(nodeAt(project, 'profiles').profile).map((profile) => nodeAt(profile));
  return profiles.filter((profile) => all || nodeAt(profile, 'activation').activeByDefault === 'true');
}

/** At any depth, since plugins name artifacts in settings of their own. */
function findTools(parent: DocumentNode): DocumentNode[] {
  return Object.entries(parent).flatMap(([tag, value]) =>
    asList(value).flatMap((child) => {
      const element = tag === 'plugin' ? { groupId: DEFAULT_PLUGIN_GROUP, ...nodeAt(child) } : nodeAt(child);
      return [...('artifactId' in element ? [element] : []), ...findTools(nodeAt(child))];
    }),
  );
}

/** A later entry for the same artifact completes an earlier one. */
function merge(artifacts: readonly Artifact[]): Artifact[] {
  const merged = new Map<string, Artifact>();
  for (const artifact of artifacts) {
    const key = [nameOf(artifact), artifact.type ?? 'jar', artifact.classifier].join(':');
    merged.set(key, { ...merged.get(key), ...artifact });
  }
  return [...merged.values()];
}

function toArtifact(element: unknown, properties: DocumentNode): Artifact {
  const written = FIELDS.map((field) => [field, substitute(asStrings(nodeAt(element)[field])[0] ?? '', properties)]);
  const fields = Object.fromEntries(written.filter(([, value]) => value !== ''));
  const exclusion = asList(nodeAt(element, 'exclusions').exclusion).map((one) => toArtifact(one, properties));
  return { groupId: '', artifactId: '', ...fields, ...(exclusion.length > 0 && { exclusions: { exclusion } }) };
}

/** A property that no pom sets stays as it is. */
function substitute(written: string, properties: DocumentNode): string {
  let resolved = '';
  let rest = written;
  for (let count = 0; count < MAX_SUBSTITUTIONS && rest.length < MAX_VALUE_LENGTH; count++) {
    const match = PROPERTY.exec(rest);
    if (!match) break;
    const [reference, name = ''] = match;
    const value = asStrings(properties[name]).at(-1);
    resolved += rest.slice(0, match.index);
    rest = rest.slice(match.index + reference.length);
    if (value === undefined) resolved += reference;
    else rest = value + rest;
  }
  return resolved + rest;
}
