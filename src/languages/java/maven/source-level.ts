import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { asList, asStrings, type DocumentNode, nodeAt, parseXml } from '../../../lib/documents.js';
import { textOf } from '../../additions.js';
import { POM } from './pom.js';

/** The Java version that the root pom compiles for, such as 1.8, if it says. */
export function readSourceLevel(tree: FileTree): string | undefined {
  const project = readProject(tree);
  const properties = nodeAt(project, 'properties');
  const sections = [nodeAt(project, 'build'), nodeAt(project, 'build', 'pluginManagement')];
  const plugins = sections.flatMap((section) => asList(nodeAt(section, 'plugins').plugin));
  const compiler = plugins.find((plugin) => nodeAt(plugin).artifactId === 'maven-compiler-plugin');
  const { release, source } = nodeAt(compiler, 'configuration');
  const written = asStrings([
    release,
    source,
    properties['maven.compiler.release'],
    properties['maven.compiler.source'],
  ]);
  const levels = written.map((text) => (text.startsWith('${') ? String(properties[text.slice(2, -1)]) : text));
  return levels.find((level) => /^\d+(\.\d+)?$/.test(level));
}

/** A broken pom is left for Maven to explain. */
function readProject(tree: FileTree): DocumentNode {
  try {
    return nodeAt(parseXml(textOf(fileIn(tree, POM))), 'project');
  } catch {
    return {};
  }
}
