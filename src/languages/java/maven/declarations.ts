import { asList, asStrings, type DocumentNode, nodeAt, parseXml } from '../../../lib/documents.js';
import type { ManifestReader } from '../../manifest-reader.js';

const DEFAULT_PLUGIN_GROUP = 'org.apache.maven.plugins';
const PROPERTY = /\$\{([\w.-]+)\}/;

// A property may name itself, and a patch may declare any number of profiles.
const MAX_SUBSTITUTIONS = 20;
const MAX_NEED_LENGTH = 1000;
const MAX_PROFILES = 100;

/** A need is `group:artifact:version`, with any `:classifier`, of an artifact in any scope. */
export const pomReader: ManifestReader = { paths: /(^|\/)pom\.xml$/, declaredIn };

function declaredIn(text: string, path: string): string[] {
  const project = nodeAt(parseXml(text), 'project');
  // A module's parent is the project itself.
  const parents = path.includes('/') ? [] : asList(project.parent);
  const plugins = findElements(project, 'plugin').map((plugin) => ({ groupId: DEFAULT_PLUGIN_GROUP, ...plugin }));
  const written = [...parents, ...findElements(project, 'dependency'), ...plugins].map(coordinatesOf);
  const needs = propertySets(project).flatMap((properties) => written.map((need) => substitute(need, properties)));
  return [...new Set(needs)];
}

/** At any depth, since profiles, plugins and dependencyManagement have their own. */
function findElements(parent: DocumentNode, tag: string): DocumentNode[] {
  return Object.entries(parent).flatMap(([name, value]) => {
    const children = asList(value).map((child) => nodeAt(child));
    const below = children.flatMap((child) => findElements(child, tag));
    return name === tag ? [...children, ...below] : below;
  });
}

function coordinatesOf(element: unknown): string {
  const { groupId, artifactId, version, classifier } = nodeAt(element);
  return [groupId, artifactId, version, classifier].flatMap(asStrings).filter(Boolean).join(':');
}

/** The project's properties, alone and under each profile's, since any profile may be active. */
function propertySets(project: DocumentNode): DocumentNode[] {
  const own = nodeAt(project, 'properties');
  const profiles = asList(nodeAt(project, 'profiles').profile).slice(0, MAX_PROFILES);
  return [own, ...profiles.map((profile) => ({ ...own, ...nodeAt(profile, 'properties') }))];
}

/** Maven's own properties stay as they are: a new `project.version` asks for no artifact from outside. */
function substitute(written: string, properties: DocumentNode): string {
  let resolved = '';
  let rest = written;
  for (let count = 0; count < MAX_SUBSTITUTIONS && rest.length < MAX_NEED_LENGTH; count++) {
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
